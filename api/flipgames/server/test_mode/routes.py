"""The routes under /test."""

from starlette.routing import WebSocketRoute

from flipgames.contract.faults import FaultRequest
from flipgames.contract.paths import SESSION
from flipgames.engine.fields import Input
from flipgames.errors.refusal import Fault, Refusal
from flipgames.server.routing.connection import connection_cutter
from flipgames.server.routing.operation import Call
from flipgames.server.routing.route import OperationRoute
from flipgames.server.routing.routes import Routes
from flipgames.server.test_mode.faults import Faults, Target
from flipgames.server.test_mode.injection import with_faults
from flipgames.service.sessions import session_not_found


def add_test_mode(routes: Routes) -> None:
    """Call this last, because it makes the routes that are there already meet faults."""
    faults, backend = Faults(), routes.backend
    operations = _inject(routes, faults)

    @routes.command(
        "POST",
        "/test/faults",
        FaultRequest,
        example={"fault": "store_unavailable"},
        needs_api_key=True,
    )
    async def add_fault(call: Call[FaultRequest]) -> None:
        """Make the next matching requests meet a fault."""
        fault = call.input
        if fault.operation and fault.operation not in operations:
            raise _invalid("operation", "No operation has this id. /openapi.json lists them.")
        if fault.fault.startswith("drop_") and not connection_cutter(call.request.scope):
            raise _invalid("fault", "Only flipgames serve can cut a connection; this host cannot.")
        faults.add(fault)

    @routes.command("DELETE", "/test/faults", needs_api_key=True)
    async def clear_faults(call: Call[Input]) -> None:
        """Clear all faults."""
        faults.clear()

    @routes.command("POST", f"/test{SESSION}/expire", needs_api_key=True)
    async def expire_session(call: Call[Input]) -> None:
        """Expire a session now."""
        # Streams are told first, or they might find the session gone and call it deleted.
        backend.watchers.end(call.session_id, "expired")
        if not await backend.store.delete(call.session_id):
            raise session_not_found()


def _inject(routes: Routes, faults: Faults) -> set[str]:
    """The ids of the operations that now meet faults."""
    operations = set()
    for route in routes.app.routes:
        if isinstance(route, OperationRoute | WebSocketRoute):
            is_stream = isinstance(route, WebSocketRoute) or route.operation.is_stream
            target = Target(route.name, (), is_stream, not route.path.startswith("/v1/"))
            route.app = with_faults(route.app, faults, target, routes.backend.store)
            operations.add(route.name)
    return operations


def _invalid(field: str, detail: str) -> Refusal:
    return Refusal("invalid_request", detail, [Fault((field,), detail)])
