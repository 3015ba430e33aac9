// Plays both campaigns with the JDK's own HttpClient, as it comes: java Play.java [URL]
//
// The JDK has no JSON parser, so this finds the few fields that it needs with patterns. A real
// program would use Jackson or Gson.

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.UUID;
import java.util.regex.Pattern;

public class Play {
    static final HttpClient HTTP = HttpClient.newHttpClient();

    public static void main(String[] arguments) throws Exception {
        var server = arguments.length > 0 ? arguments[0] : "http://127.0.0.1:8000";
        play(server + "/v1/games/gravity-flip");
        play(server + "/v1/games/gap-flip");
    }

    static void play(String game) throws Exception {
        var answer = post(game + "/sessions", "{}");
        var session = game + "/sessions/" + text("id", answer);
        while (!text("status", answer).equals("completed")) {
            var hint = send(HttpRequest.newBuilder(URI.create(session + "/hint")));
            answer = post(session + "/batch", "{" + find("(\"actions\":\\[.*])", hint) + "}");
            if (text("status", answer).equals("solved")) {
                var exit = find("\"(next-room|finish)\"", answer);
                answer = post(session + "/actions", "{\"action\": \"" + exit + "\"}");
            }
        }
        System.out.println(text("status_text", answer));
    }

    static String post(String url, String json) throws Exception {
        return send(HttpRequest.newBuilder(URI.create(url))
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .POST(BodyPublishers.ofString(json)));
    }

    static String send(HttpRequest.Builder request) throws Exception {
        var response = HTTP.send(request.build(), BodyHandlers.ofString());
        if (response.statusCode() >= 400) {
            throw new IllegalStateException(text("detail", response.body()));
        }
        return response.body();
    }

    static String text(String field, String json) {
        return find("\"" + field + "\":\"(.*?)\"", json);
    }

    static String find(String pattern, String json) {
        return Pattern.compile(pattern).matcher(json).results().findFirst().orElseThrow().group(1);
    }
}
