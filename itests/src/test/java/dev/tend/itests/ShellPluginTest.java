package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A deployed bundle that adds a command. */
class ShellPluginTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void waitWaitsForTheJarAndItsCommandReachesTheRun() throws IOException {
    site.resources("noop: [{name: a}, {name: b}]");
    site.shell("mkdir -m 700 deploy; mkfifo gate");
    buildPlugin();
    site.run("--deploy-dir", "deploy");

    site.shell("install -m 600 demo.jar deploy/");
    assertThat(site.tend("wait", "--timeout=1").finish().failed().log()).contains("gave up");
    site.shell("timeout 60 tee gate < /dev/null");

    assertThat(site.tend("wait").finish().succeeded().out()).contains("plugin demo.jar: demo");
    assertThat(site.command("demo:count file[$x 1.10]").succeeded().out())
        .isEqualTo("2 file[$x 1.10]\n");
    assertThat(site.command("help count").succeeded().out()).contains("counts them");
  }

  /** It does not finish starting until the gate is opened. */
  private void buildPlugin() throws IOException {
    Path source =
        site.write(
            "Demo.java",
            """
            package demo;
            import dev.tend.engine.Control;
            import java.nio.file.*;
            import java.util.*;
            import org.osgi.framework.*;
            public class Demo implements BundleActivator {
              private Control control;
              public void start(BundleContext context) throws Exception {
                Files.readString(Path.of("$DIR/gate"));
                control = context.getService(context.getServiceReference(Control.class));
                context.registerService(Demo.class, this, new Hashtable<>(
                    Map.of("osgi.command.scope", "demo", "osgi.command.function", "count")));
              }
              public void stop(BundleContext context) {}
              @org.apache.felix.service.command.Descriptor("counts them")
              public String count(String word) throws Exception {
                return control.status().resources().size() + " " + word;
              }
            }
            """);
    Path manifest =
        site.write(
            "manifest",
            """
            Bundle-ManifestVersion: 2
            Bundle-SymbolicName: demo
            Bundle-Activator: demo.Demo
            Import-Package: org.osgi.framework, dev.tend.engine
            DynamicImport-Package: org.apache.felix.service.command
            """);
    String libraries =
        site.shell("find '" + ProjectPaths.DISTRIBUTION + "/lib' -name '*.jar' -printf %p:");
    String classes = site.path("classes").toString();
    run("javac", "-proc:none", "-cp", libraries, "-d", classes, source.toString());
    run("jar", "cfm", site.path("demo.jar").toString(), manifest.toString(), "-C", classes, ".");
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
