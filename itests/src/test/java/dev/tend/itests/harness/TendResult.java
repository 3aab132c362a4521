package dev.tend.itests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The exit status, standard output and standard error of a Tend that has ended. */
public record TendResult(int status, String out, String log) {
  public TendResult succeeded() {
    return exitedWith(0);
  }

  public TendResult failed() {
    return exitedWith(1);
  }

  /** Asserts the status, and that no stack trace was shown. */
  public TendResult exitedWith(int expected) {
    assertThat(status).as("exit status after:%n%s", all()).isEqualTo(expected);
    assertThat(all()).doesNotContain("\tat ", "Exception");
    return this;
  }

  public String all() {
    return log + out;
  }

  /** Standard output, which must be one JSON value and nothing else. */
  public JsonNode json() {
    return JsonMapper.shared().readTree(out);
  }

  /** The entry for {@code kind[name]} in the output of {@code --json}. */
  public JsonNode resource(String id) {
    return json()
        .required("resources")
        .valueStream()
        .filter(it -> id.equals(it.get("kind").asString() + "[" + it.get("name").asString() + "]"))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no " + id + " in " + out));
  }

  public String resultOf(String id) {
    return resource(id).required("result").asString();
  }
}
