package dev.tend.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.regex.Pattern;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Parameter;
import org.apache.felix.service.command.Process;
import org.apache.felix.service.command.annotations.GogoCommand;
import org.osgi.service.component.annotations.Component;

/** {@code echo} and {@code grep}, which would otherwise come from Gogo's own shell bundle. */
@Component(service = PipeCommands.class)
@GogoCommand(
    scope = "gogo",
    function = {"echo", "grep"})
public final class PipeCommands {
  @Descriptor("print the arguments")
  public void echo(String[] words) {
    System.out.println(String.join(" ", words));
  }

  @Descriptor("keep the lines of a pipe that match, and fail if none does")
  public void grep(
      @Descriptor("ignore case")
          @Parameter(names = "-i", presentValue = "true", absentValue = "false")
          boolean anyCase,
      @Descriptor("keep the other lines")
          @Parameter(names = "-v", presentValue = "true", absentValue = "false")
          boolean inverted,
      @Descriptor("regular expression") String expression)
      throws IOException {
    Pattern pattern = Pattern.compile(expression, anyCase ? Pattern.CASE_INSENSITIVE : 0);
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    boolean any = false;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (pattern.matcher(line).find() != inverted) {
        System.out.println(line);
        any = true;
      }
    }
    Process.Utils.current().error(any ? 0 : 1);
  }
}
