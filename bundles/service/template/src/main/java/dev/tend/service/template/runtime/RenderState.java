package dev.tend.service.template.runtime;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.service.template.runtime.TemplateCollections.AppendableList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one rendering has done so far: its line, its steps, and the secrets and gaps it has met. */
public final class RenderState {
  private static final long MAX_STEPS = 10_000_000;

  private final Place place;
  private final Set<String> secretsRead = new HashSet<>();
  private int line;
  private long steps;
  private @Nullable Problem missingPart;

  public RenderState(Place place) {
    this.place = place;
  }

  public int line() {
    return line;
  }

  public void moveToLine(int line) {
    this.line = line;
  }

  /** A problem at the current line. A template file has lines of its own, an inline one has not. */
  public Problem problem(String message) {
    if (place.line() == 0) {
      return new Problem(new Place(place.file(), Math.max(line, 1), 0), message);
    }
    return new Problem(
        place, line > 1 ? "in line " + line + " of this template: " + message : message);
  }

  /** Counts work, so that no template runs for long. */
  public void countSteps(long count) {
    steps += count;
    if (steps > MAX_STEPS) {
      throw new TemplateException(
          "the template takes more than 10,000,000 steps; shorten its loops");
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new TemplateException("interrupted");
    }
  }

  /**
   * Counts about as many steps as it took to make a value. Lists that were only passed on cost 1.
   */
  public Object countResult(Object value) {
    if (value instanceof String text) {
      countSteps(1L + text.length() / 1000);
    } else if (value instanceof ArrayList<?> made && !(value instanceof AppendableList)) {
      countSteps(1L + made.size() / 10);
    } else {
      countSteps(1);
    }
    return value;
  }

  public void noteSecretRead(String secret) {
    secretsRead.add(secret);
  }

  public boolean hasReadSecret() {
    return !secretsRead.isEmpty();
  }

  boolean isSecret(String text) {
    return secretsRead.contains(text);
  }

  public void noteMissingPart(Problem problem) {
    missingPart = missingPart == null ? problem : missingPart;
  }

  /** Where the output first lacks a part because of a value that is none. */
  public Optional<Problem> missingPart() {
    return Optional.ofNullable(missingPart);
  }
}
