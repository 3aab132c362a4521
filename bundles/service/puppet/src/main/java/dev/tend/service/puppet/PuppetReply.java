package dev.tend.service.puppet;

import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.kit.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Puppet's answer to one request: a result or an error, and what it logged meanwhile. */
public record PuppetReply(JsonObject answer) {
  /** A line that Puppet logged, at one of its levels such as {@code notice} or {@code err}. */
  public record LogLine(String level, String text) {
    public boolean isWarning() {
      return !Set.of("debug", "info", "notice").contains(level);
    }

    public boolean isError() {
      return isWarning() && !level.equals("warning");
    }
  }

  public Optional<Problem> problem() {
    JsonObject error = answer.object("error");
    Place place = new Place(error.text("file"), error.number("line"), error.number("pos"));
    return answer.has("error")
        ? Optional.of(new Problem(place, error.text("message")))
        : Optional.empty();
  }

  public JsonObject result() throws Failure {
    Optional<Problem> problem = problem();
    if (problem.isPresent()) {
      throw new Failure(problem.get().toString());
    }
    return answer.object("result");
  }

  public List<LogLine> log() {
    return answer.list("logs", JsonObject.class).stream()
        .map(line -> new LogLine(line.text("level"), line.text("text")))
        .toList();
  }
}
