package dev.tend.itests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs the test kit's contracts inside a {@link TestHost}, for kinds that change a machine. Extend
 * such a class with this one, which stops it anywhere else, and end its name in {@code Contract},
 * so that Maven passes over it.
 */
public final class TestHostContracts implements BeforeAllCallback {
  static final Path JDK = Path.of(System.getProperty("java.home"));

  @Override
  public void beforeAll(ExtensionContext context) {
    assertThat(Path.of("/etc/tend-test-host")).as("the mark of a test host").exists();
  }

  /** Runs a shell command where this JVM runs, which must be a test host. It must succeed. */
  public static String shell(String command) throws IOException {
    return ShellCommands.run(Path.of("/"), "test -e /etc/tend-test-host\n" + command);
  }

  static List<Path> classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }

  static String commandFor(Class<?>... tests) {
    return "'%s/bin/java' --enable-native-access=ALL-UNNAMED -XX:+UseSerialGC -XX:TieredStopAtLevel=1 --sun-misc-unsafe-memory-access=allow '-Dtend.root=%s' -cp '%s' %s %s"
        .formatted(
            JDK,
            ProjectPaths.ROOT,
            classPath().stream().map(Path::toString).collect(joining(":")),
            TestHostContracts.class.getName(),
            Stream.of(tests).map(test -> "'" + test.getName() + "'").collect(joining(" ")));
  }

  /** Takes the names of test classes. Exits with 1 unless they hold tests, and all pass. */
  public static void main(String[] classes) {
    SummaryGeneratingListener listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(Stream.of(classes).map(DiscoverySelectors::selectClass).toList())
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build(),
            listener);
    TestExecutionSummary summary = listener.getSummary();
    summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 12);
    long passed = summary.getTestsSucceededCount();
    System.exit(
        passed > 0 && passed == summary.getTestsFoundCount() && summary.getTotalFailureCount() == 0
            ? 0
            : 1);
  }
}
