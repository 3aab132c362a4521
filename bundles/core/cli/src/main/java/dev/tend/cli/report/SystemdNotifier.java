package dev.tend.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.control.output.Console;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Observer;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import dev.tend.kit.UnixDatagrams;
import java.util.List;

/**
 * Keeps systemd informed, as {@code Type=notify} asks. Tend is ready once a graph is in force: to
 * wait for convergence would deadlock a graph that starts a later unit.
 */
public record SystemdNotifier(String socket, Console console) implements Observer {
  /** Names systemd's socket. */
  public static final String VARIABLE = "NOTIFY_SOCKET";

  private static final int MAX_STATUS_LENGTH = 300;

  @Override
  public void switched(Outline graph) {
    send("READY=1\n", "applying " + OutcomeCounts.describe(graph));
  }

  @Override
  public void rejected(List<Problem> problems) {
    String why = new InvalidGraphException(problems).getMessage();
    send("", "the last good graph stays in force: " + why);
  }

  @Override
  public void converged(Status status) {
    send("", "converged: " + OutcomeCounts.of(status));
  }

  private void send(String before, String status) {
    // A line break would begin another assignment.
    String line = status.replaceAll("\\p{Cntrl}", " ");
    String text =
        before + "STATUS=" + line.substring(0, Math.min(line.length(), MAX_STATUS_LENGTH));
    int errno = UnixDatagrams.send(socket, text.getBytes(UTF_8));
    if (errno != 0) {
      console.warn("cannot notify systemd at " + socket + ": system error " + errno);
    }
  }
}
