"""The routes under /test."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Request, Response

from flipgames.contract.faults import FaultRequest
from flipgames.contract.paths import SESSION
from flipgames.errors.refusal import Fault, Refusal
from flipgames.server.openapi.examples import example
from flipgames.server.routes.sockets import SocketRoute
from flipgames.server.routing.guards import (
    NO_SESSION,
    SessionId,
    needing,
)
from flipgames.server.routing.problems import refuses
from flipgames.server.routing.responses import no_content
from flipgames.server.routing.route import Route, new_router
from flipgames.server.routing.shared import Shared
from flipgames.server.test_mode.connection import connection_cutter
from flipgames.server.test_mode.faults import Faults, Target
from flipgames.server.test_mode.injection import with_faults
from flipgames.service.sessions import session_not_found


def fault_routes(shared: Shared, routers: Sequence[APIRouter]) -> APIRouter:
    """This also makes the routes of `routers` meet faults."""
    router = new_router(shared, prefix="/test", tags=["Test mode"], dependencies=[needing("host")])
    faults, backend, operations = Faults(), shared.backend, set()
    for route in (route for one in routers for route in one.routes if isinstance(route, Route)):
        is_stream = isinstance(route, SocketRoute) or route.path.endswith("/events")
        target = Target(route.unique_id, (), is_stream, not route.path.startswith("/v1/"))
        route.serve = with_faults(route.serve, faults, target, shared)
        operations.add(route.unique_id)

    @router.post("/faults", status_code=204)
    async def add_fault(
        request: Request, fault: Annotated[FaultRequest, example({"fault": "store_unavailable"})]
    ) -> Response:
        """Make the next matching requests meet a fault."""
        if fault.operation and fault.operation not in operations:
            raise _invalid("operation", "No operation has this id. /openapi.json lists them.")
        if fault.fault.startswith("drop_") and not connection_cutter(request.scope):
            raise _invalid("fault", "Only flipgames serve can cut a connection; this host cannot.")
        faults.add(fault)
        return no_content()

    @router.delete("/faults", status_code=204)
    async def clear_faults() -> Response:
        """Clear all faults."""
        faults.clear()
        return no_content()

    @router.post(f"{SESSION}/expire", status_code=204)
    @refuses(*NO_SESSION)
    async def expire_session(session_id: SessionId) -> Response:
        """Expire a session now."""
        # Streams are told first, or they might find the session gone and call it deleted.
        backend.watchers.end(session_id, "expired")
        if not await backend.store.delete(session_id):
            raise session_not_found()
        return no_content()

    return router


def _invalid(field: str, detail: str) -> Refusal:
    return Refusal("invalid_request", detail, [Fault((field,), detail)])
