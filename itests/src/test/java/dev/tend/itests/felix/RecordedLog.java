package dev.tend.itests.felix;

import dev.tend.api.Log;
import dev.tend.engine.Observer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;

/** All that the host, the engine and the plugins have logged, in order. */
final class RecordedLog implements Observer, Log {
  private final List<String> lines = new CopyOnWriteArrayList<>();

  /** The lines that hold the text. */
  List<String> with(String text) {
    return lines.stream().filter(line -> line.contains(text)).toList();
  }

  @Override
  public void log(Level level, String origin, String message) {
    if (level != Level.DEBUG) {
      lines.add(origin.isEmpty() ? message : origin + ": " + message);
    }
  }

  @Override
  public void debug(String message) {}

  @Override
  public void info(String message) {
    lines.add(message);
  }

  @Override
  public void warn(String message) {
    lines.add(message);
  }

  @Override
  public String toString() {
    return String.join("\n", lines);
  }
}
