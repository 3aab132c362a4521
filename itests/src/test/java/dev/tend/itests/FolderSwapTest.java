package dev.tend.itests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A graph's folder that is swapped through a link. */
class FolderSwapTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void isOneSwitchAndARefusedFolderLeavesNoTrace() throws IOException {
    for (String release : List.of("one", "two", "bad")) {
      site.write(release + "/copied", release);
      site.write(release + "/vars.yaml", "word: " + release);
      site.write(
          release + "/part.yaml",
          """
          resources:
            file:
            - {name: $DIR/copy, source: copied, notify: "exec[count]"}
            - {name: $DIR/text, content: !var word, notify: "exec[count]"}
          """);
      site.write(
          release + "/site.yaml",
          """
          graph: site
          include: [part.yaml]
          resources:
            exec: [{name: count, shell: /bin/sh, cmd: "echo >> $DIR/refreshes", %s: true}]
          """
              .formatted(release.equals("bad") ? "refreshonyl" : "refreshonly"));
    }
    swapTo("one");
    TendProcess tend =
        site.tend("run", "current/site.yaml", "--vars-file", "current/vars.yaml")
            .start()
            .awaitConverged();

    swapTo("bad");
    tend.awaitLog("the new graph was refused");
    site.overwriteAndAwaitRepair("copy");
    assertThat(site.path("copy")).hasContent("one");
    site.tend("wait").finish().failed();
    int refreshes = site.lines("refreshes").size();

    swapTo("two");
    site.awaitContent("text", "two");
    site.shell("rm -r one bad");
    site.tend("wait").finish().succeeded();

    assertThat(site.path("copy")).hasContent("two");
    assertThat(site.lines("refreshes")).hasSize(refreshes + 1);
    assertThat(tend.stop().succeeded().log()).containsOnlyOnce("switched to");
  }

  @Test
  void thePlanOfTheNextReleaseShowsWhatTheSwapWillUndo() throws IOException {
    String graph = "graph: site\non_remove: undo\nresources: {file: [{name: $DIR/kept}%s]}";
    site.write("releases/1/site.yaml", graph.formatted(", {name: $DIR/vhost}"));
    site.write("releases/2/site.yaml", graph.formatted(""));
    site.write("elsewhere/2/site.yaml", graph.formatted(""));
    swapTo("releases/1");
    site.tend("run", "current/site.yaml").start().awaitConverged();

    assertThat(site.tend("plan", "releases/2/site.yaml").finish().succeeded().out())
        .contains(site.expand("- remove file[$DIR/vhost]"));
    assertThat(site.tend("plan", "elsewhere/2/site.yaml").finish().succeeded().out())
        .contains("nothing to do");
  }

  private void swapTo(String release) throws IOException {
    site.shell("ln -s " + release + " next; mv -T next current");
  }
}
