package dev.tend.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs a scenario in a JVM with user and mount namespaces of its own, to spare the machine's. */
public final class NamespacedJvm {
  private NamespacedJvm() {}

  /** Calls the static method of that name, which takes the folder. */
  public static void run(Class<?> scenarios, String name, Path folder) throws Exception {
    List<String> unshare = List.of("timeout", "300", "unshare", "--map-root-user", "--mount");
    List<String> java =
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            NamespacedJvm.class.getName(),
            scenarios.getName(),
            name,
            folder.toString());
    execute(Stream.concat(unshare.stream(), java.stream()).toArray(String[]::new));
  }

  public static void main(String[] arguments) throws Exception {
    var scenario = Class.forName(arguments[0]).getDeclaredMethod(arguments[1], Path.class);
    scenario.setAccessible(true);
    scenario.invoke(null, Path.of(arguments[2]));
  }

  /** Runs a program that must succeed. */
  public static void execute(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
