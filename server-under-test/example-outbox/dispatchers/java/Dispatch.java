import module java.base;
import module java.net.http;

/** One pass over the outbox: {@code Dispatch URL NAME}. */
public final class Dispatch {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Dispatch() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    String url = args[0];
    for (String id : strings(outbox(url, "Claim", "{}"), "effectIds")) {
      String delivery = post(url, "ConnectorService/Deliver", "{\"effectId\":\"" + id + "\"}");
      String receipt = String.join("", strings(delivery, "receipt"));
      String error = String.join("", strings(delivery, "code"));
      String request =
          """
          {"effectId": "%s", "attempt": {"dispatcher": "%s", "receipt": "%s", "error": "%s"}}
          """;
      outbox(url, "RecordAttempt", request.formatted(id, args[1], receipt, error));
    }
  }

  private static String outbox(String url, String method, String request)
      throws IOException, InterruptedException {
    String reply = post(url, "OutboxService/" + method, request);
    if (!strings(reply, "code").isEmpty()) {
      throw new IOException(method + " failed: " + reply);
    }
    return reply;
  }

  private static String post(String url, String method, String request)
      throws IOException, InterruptedException {
    HttpRequest post =
        HttpRequest.newBuilder(URI.create(url + "/outbox.v1." + method))
            .header("content-type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(request))
            .build();
    return CLIENT.send(post, HttpResponse.BodyHandlers.ofString()).body();
  }

  /** The JDK has no JSON parser. The values read here are ids and codes, which need no escapes. */
  private static List<String> strings(String json, String key) {
    return Pattern.compile("\"" + key + "\":\\s*(\\[[^]]*]|\"[^\"]*\")")
        .matcher(json)
        .results()
        .flatMap(field -> Pattern.compile("[\\w-]+").matcher(field.group(1)).results())
        .map(MatchResult::group)
        .toList();
  }
}
