// Plays both games through the Java client that openapi-generator writes.

import java.util.List;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.GapFlipApi;
import org.openapitools.client.api.GravityFlipApi;
import org.openapitools.client.model.*;

public class Player {
    public static void main(String[] arguments) throws Exception {
        var client = new ApiClient();
        client.updateBaseUri(arguments[0]);
        var gravity = new GravityFlipApi(client);
        var gap = new GapFlipApi(client);

        var run = gravity.gravityFlipCreateSession(null, new GravityFlipCreateRequest());
        while (run.getState().getStatus() == GravityFlipState.StatusEnum.PLAYING) {
            var state = run.getState();
            var isBlocked = state.getCorridor().get(state.getColumn()) == state.getSide();
            var action = isBlocked ? GravityFlipAction.FLIP_ADVANCE : GravityFlipAction.ADVANCE;
            var step = new GravityFlipActionRequest().action(action);
            run = gravity.gravityFlipAct(run.getId(), step, null).getSession();
        }
        var copy = new GravityFlipCreateRequest().save(gravity.gravityFlipGetSave(run.getId()));
        System.out.println(gravity.gravityFlipCreateSession(null, copy).getState().getScore());

        var rooms = gap.gapFlipCreateSession(null, new GapFlipCreateRequest());
        while (!rooms.getLegalActions().isEmpty()) {
            var legal = rooms.getLegalActions();
            var hint = gap.gapFlipGetHint(rooms.getId()).getActions();
            var batch = new GapFlipBatchRequest()
                    .actions(hint.isEmpty() ? List.of(legal.get(legal.size() - 1)) : hint)
                    .expectedVersion(rooms.getVersion());
            rooms = gap.gapFlipBatch(rooms.getId(), batch, null).getSession();
        }
        var generate = new Generate().seed((1L << 53) - 1).difficulty(Generate.DifficultyEnum.EASY);
        var other = gap.gapFlipCreateSession(null, new GapFlipCreateRequest().generate(generate));
        var load = new GapFlipLoadRequest().save(gap.gapFlipGetSave(rooms.getId()));
        var loaded = gap.gapFlipLoad(other.getId(), load, null).getSession();
        System.out.println(other.getState().getName() + " " + loaded.getState().getStatus());

        var undo = new GapFlipAction(new GapFlipUndo().type(GapFlipUndo.TypeEnum.UNDO));
        try {
            gap.gapFlipAct(rooms.getId(), new GapFlipActionRequest().action(undo).expectedVersion(0L), null);
        } catch (ApiException error) {
            var conflict = client.getObjectMapper().readValue(error.getResponseBody(), GapFlipConflict.class);
            System.out.println(conflict.getCode() + " " + conflict.getSession().getVersion());
        }
    }
}
