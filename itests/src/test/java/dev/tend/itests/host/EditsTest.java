package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Resource;
import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestHostContracts;
import dev.tend.itests.harness.TestSite;
import dev.tend.resource.augeas.AugeasKind;
import dev.tend.testkit.DriftContract;
import dev.tend.testkit.Sandbox;
import dev.tend.testkit.UndoContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** line and augeas, on a host that has the library. */
@OnTestHost
class EditsTest {
  @AutoClose private static final TestHost HOST = TestHost.bootWithJava("tools");
  @AutoClose private final TestSite site = HOST.site();

  @Test
  void augeasKeepsTheContracts() throws IOException {
    HOST.passes(AugeasContract.class);
  }

  @Test
  void manyEditsOfOneFileThroughTwoPathsAreAllMadeAndAllUndone() throws IOException {
    String start = "# mine\nPort 22\n";
    site.write("conf", start);
    site.shell("ln -s conf link; chown 12:34 conf; chmod 640 conf");
    StringBuilder lines = new StringBuilder("line:\n");
    StringBuilder sets = new StringBuilder("augeas:\n");
    List<String> all = new ArrayList<>(start.lines().toList());
    for (int n = 0; n < 24; n++) {
      String file = n % 2 == 0 ? "conf" : "link";
      lines.append("- {name: l%d, file: $DIR/%s, content: Line%1$d yes}\n".formatted(n, file));
      all.add("Line" + n + " yes");
      if (n < 6) {
        sets.append(
            "- {name: a%d, file: $DIR/%s, lens: Sshd.lns, sets: [{path: Set%1$d, value: no}]}\n"
                .formatted(n, file));
        all.add("Set" + n + " no");
      }
    }
    site.write(
        "graph.yaml", "graph: g\non_remove: undo\nresources:\n" + (lines + "" + sets).indent(2));
    site.tend("plan", "graph.yaml", "--out", "saved.plan").finish().succeeded();
    site.tend("apply", "saved.plan").finish().succeeded();
    assertThat(site.lines("conf")).containsExactlyInAnyOrderElementsOf(all);
    site.apply("--destroy").succeeded();
    assertThat(site.path("conf")).hasContent(start);
    assertThat(site.shell("stat -c %a:%u:%g conf; readlink link")).isEqualTo("640:12:34\nconf");
  }

  @Test
  void eachEditThatCannotBeMadeSaysWhyAndFailsAlone() throws IOException {
    site.write("broken", "Port 22\n=what\n");
    site.write("ports", "Port 22\nPort 23\n");
    site.write("blocks", "Banner x\r\nMatch User a\r\n  X11Forwarding no");
    site.write("private", "token = old-token\n");
    site.shell("chmod 600 private; head -c 9M /dev/zero | tr '\\0' x > large; mkfifo fifo");
    site.resources(
        """
        file:
        - {name: $DIR/whole, content: "a\\n"}
        line:
        - {name: whole, file: $DIR/whole, content: b}
        - {name: large, file: $DIR/large, content: b}
        - {name: fifo, file: $DIR/fifo, content: b}
        - {name: private, file: $DIR/private, content: token = new-token, match: ^token}
        augeas:
        - {name: broken, file: $DIR/broken, lens: Sshd.lns, sets: [{path: Port, value: 1}]}
        - {name: several, file: $DIR/ports, lens: Sshd.lns, sets: [{path: Port, value: 1}]}
        - {name: grows, file: $DIR/ports, lens: Sshd.lns, sets: [{path: "Port[last()+1]", value: 1}]}
        - {name: syntax, file: $DIR/ports, lens: Sshd.lns, sets: [{path: "Port[", value: 1}]}
        - {name: lens, file: $DIR/ports, lens: Nope.lns, sets: [{path: Port, value: 1}]}
        - name: blocks
          file: $DIR/blocks
          lens: Sshd.lns
          sets: [{path: Port, value: 1}, {path: Banner, state: absent}]
        """);
    assertThat(site.apply().failed().all())
        .contains(
            "another resource dictates the content",
            "larger than 8 MiB",
            "fifo is not a regular file",
            "broken:2: Sshd.lns cannot read this line",
            "Port matches 2 nodes",
            "would still differ",
            "Invalid path expression",
            "there is no lens Nope.lns")
        .doesNotContain("-token");
    assertThat(site.lines("whole")).containsExactly("a");
    assertThat(site.lines("ports")).containsExactly("Port 22", "Port 23");
    assertThat(site.lines("private")).containsExactly("token = new-token");
    assertThat(Files.readString(site.path("blocks")))
        .isEqualTo("Port 1\r\nMatch User a\r\n  X11Forwarding no");
  }

  @TestFactory
  Stream<DynamicTest> mgmtsGraph() {
    return Stream.of(System.getProperty("tend.mgmtGraphs", ""))
        .filter(folder -> !folder.isEmpty())
        .map(folder ->
            DynamicTest.dynamicTest(
                "apply/augeas-1 sets a value to the text false",
                () -> {
                  String graph = Files.readString(Path.of(folder, "apply/augeas-1.yaml"));
                  site.write("graph.yaml", graph.replace("/tmp/", "$DIR/"));
                  site.write("mgmt/sshd_config", "X11Forwarding yes\n");
                  site.apply().succeeded();
                  assertThat(site.lines("mgmt/sshd_config")).containsExactly("X11Forwarding false");
                }));
  }

  @ExtendWith(TestHostContracts.class)
  static class AugeasContract implements DriftContract, UndoContract {
    @Override
    public Resource<?> kind() {
      return new AugeasKind();
    }

    @Override
    public Map<String, ?> fields(Sandbox sandbox) throws IOException {
      Path file = Files.writeString(sandbox.path("conf"), "# mine\nPort   22\n");
      return Map.of(
          "file", file, "lens", "Sshd.lns", "sets", List.of(Map.of("path", "Port", "value", 23)));
    }

    @Override
    public void drift(Sandbox sandbox) throws IOException {
      Files.writeString(sandbox.path("conf"), "Port 24\n");
    }

    @Override
    public void edit(Sandbox sandbox) throws IOException {
      drift(sandbox);
    }
  }
}
