package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Ways in which configuration tools have mishandled files. */
class FileTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void looksUpAnOwnerAtTheFilesTurn() throws IOException {
    site.resources(
        """
        exec:
        - {name: account, shell: /bin/sh, cmd: "echo tend-late:x:0:0::/:/bin/sh >> $DIR/passwd"}
        file:
        - {name: known, path: $DIR/known, owner: tend-late, after: "exec[account]"}
        - {name: unknown, path: $DIR/unknown, owner: tend-never, after: "exec[account]"}
        - {name: dependant, path: $DIR/dependant, after: "file[unknown]"}
        """);
    site.tend("validate", GRAPH).finish().succeeded();

    TendResult ending =
        site.tend("apply", GRAPH, "--json")
            .confinedAfter("cp /etc/passwd passwd; mount --bind passwd /etc/passwd")
            .finish()
            .failed();

    assertThat(ending.resultOf("file[known]")).isEqualTo("changed");
    assertThat(ending.resource("file[unknown]").get("error").asString()).contains("tend-never");
    assertThat(ending.resultOf("file[dependant]")).isEqualTo("skipped");
    assertThat(site.path("known")).exists();
    assertThat(site.path("unknown")).doesNotExist();
  }

  @Test
  void aReaderSeesOnlyWholeContentsWhileABigFileIsSwitched() throws Exception {
    List<String> contents = List.of("a".repeat(5_000_000), "b".repeat(5_000_000));
    site.write("source0", contents.get(0));
    site.write("source1", contents.get(1));
    site.shell("mkdir out prefix");
    String graph = "file: [{name: big, path: $DIR/out/big, source: $DIR/source%d}]";
    site.resources(graph.formatted(0));
    TendProcess tend =
        site.tend("run", GRAPH).confinedAfter("mount -t tmpfs -o mode=700 none prefix").start();
    tend.awaitConverged();

    try (var reader = new BackgroundSampler<>(() -> Set.of(checksum("out/big")))) {
      for (int turn = 1; turn <= 200; turn++) {
        site.resources(graph.formatted(turn % 2));
        tend.awaitLog("file[big]: changed", turn);
      }
      assertThat(reader.finish()).containsOnly(checksum("source0"), checksum("source1"));
    }
    assertThat(tend.stop().succeeded().log()).doesNotContain("failed");
    assertThat(site.shell("ls -A out")).isEqualTo("big");
  }

  private long checksum(String name) throws IOException {
    CRC32C sum = new CRC32C();
    sum.update(Files.readAllBytes(site.path(name)));
    return sum.getValue();
  }

  @Test
  void readsModesAsChmodDoes() throws IOException {
    site.resources(
        """
        file:
        - {name: $DIR/a, mode: 644}
        - {name: $DIR/b, mode: 0644}
        - {name: $DIR/c, mode: "0644"}
        - {name: $DIR/d, mode: 2750}
        """);
    site.tend("apply", GRAPH).after("umask 077").finish().succeeded();

    assertThat(site.shell("stat -c %a a b c d").lines())
        .containsExactly("644", "644", "644", "2750");
    assertThat(site.apply().out()).isEqualTo("0 changed, 4 unchanged\n");
  }

  @Test
  void privateContentIsNeverInAWiderFile() throws Exception {
    site.write("source", "secret\n".repeat(3_000_000));
    site.shell("mkdir out");
    site.resources("file: [{name: $DIR/out/key, source: $DIR/source, mode: 0600}]");

    try (var modes = new BackgroundSampler<>(() -> modesOfFilledFilesIn("out"))) {
      site.tend("apply", GRAPH).after("umask 022").finish().succeeded();
      assertThat(modes.finish()).containsOnly("600");
    }
  }

  private Set<String> modesOfFilledFilesIn(String folder) throws IOException {
    Set<String> modes = new HashSet<>();
    try (var files = Files.newDirectoryStream(site.path(folder))) {
      for (Path file : files) {
        if (Files.size(file) > 0) {
          modes.add(site.mode(file.toString()));
        }
      }
    } catch (NoSuchFileException _) {
      // A temporary file has been renamed; the next sample sees it.
    }
    return modes;
  }

  @Test
  void newContentKeepsTheModeOwnerAndGroup() throws IOException {
    site.write("conf", "old");
    site.shell("chmod 664 conf; if [ $(id -u) = 0 ]; then chown 1:2 conf; fi");
    String before = site.shell("stat -c '%a %u %g' conf");
    site.resources("file: [{name: $DIR/conf, content: new}]");

    site.tend("apply", GRAPH).after("umask 022").finish().succeeded();

    assertThat(site.path("conf")).hasContent("new");
    assertThat(site.shell("stat -c '%a %u %g' conf")).isEqualTo(before);
  }

  @Test
  void noopReportsAMissingFileAsToBeCreated() throws IOException {
    site.shell("mkdir out");
    site.resources("file: [{name: f, path: $DIR/out/f, content: x, mode: 0640, owner: root}]");

    TendResult ending = site.apply("--noop", "--json").succeeded();

    assertThat(ending.json().get("noop").asBoolean()).isTrue();
    assertThat(ending.resource("file[f]").get("action").asString()).isEqualTo("create");
    assertThat(ending.log()).contains("file[f]: would be created");
    assertThat(site.path("out")).isEmptyDirectory();
  }
}
