package dev.tend.itests.felix;

import static dev.tend.engine.Status.State.BLOCKED;
import static dev.tend.engine.Status.State.FAILED;
import static dev.tend.engine.Status.State.MISSING_KIND;
import static dev.tend.engine.Status.State.OK;
import static dev.tend.engine.Status.State.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.PluginJar;
import dev.tend.itests.plugins.sample.PluginFault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Kinds come, change and go under a running graph. */
class KindDeployTest {
  @AutoClose private final FelixRun tend = new FelixRun();
  private final TestSite site = tend.site;

  @BeforeEach
  void deployTheBystander() throws IOException {
    tend.deploy("other.jar", PluginJar.kind("other").named("other"));
    resources("- {name: a, path: $DIR/a}");
  }

  /** A check of the bystander would show in the log. Its file is right, so nothing wakes it. */
  private void resources(String stamps) throws IOException {
    site.write("bystander", "other");
    site.resources("other:\n- {name: bystander, path: $DIR/bystander}\nstamp:\n" + stamps);
  }

  @AfterEach
  void theBystanderNeverNoticed() throws Exception {
    assertThat(tend.log.with("other[bystander]"))
        .containsExactly("other[bystander]: checked by other on START");
    site.overwriteAndAwaitRepair("bystander");
  }

  @Test
  void aDropStartsTheResourcesThatWaitedForIt() throws Exception {
    resources("- {name: a, path: $DIR/a}\nnoop:\n- {name: later, after: 'stamp[a]'}");
    tend.run(TestSite.GRAPH);
    assertThat(tend.resource("stamp[a]").state()).isEqualTo(MISSING_KIND);
    assertThat(tend.resource("noop[later]").state()).isEqualTo(BLOCKED);

    tend.deploy("stamp.jar", PluginJar.kind("1"));

    tend.awaitState("noop[later]", OK);
    assertThat(site.path("a")).hasContent("1");
    assertThat(tend.plugin("stamp.jar").kinds()).containsExactly("stamp");
    site.overwriteAndAwaitRepair("a");
  }

  @Test
  void aRunningActionFinishesOnTheOldCodeBeforeTheNewCodeChecks() throws Exception {
    resources("- {name: slow, path: $DIR/slow, gate: $DIR/gate}\n- {name: idle, path: $DIR/idle}");
    tend.deploy("stamp.jar", PluginJar.kind("1"));
    tend.start(TestSite.GRAPH);
    tend.awaitLog("stamp[slow]: acting by 1");
    site.awaitContent("idle", "1");

    tend.deploy("stamp.jar", PluginJar.kind("2"));

    site.awaitContent("idle", "2");
    assertThat(tend.resource("stamp[slow]").state()).isEqualTo(RUNNING);
    assertThat(tend.felix().deployed()).hasSize(3);
    site.write("gate", "");
    tend.awaitLog("stamp[slow]: written by 2");
    assertThat(
            tend.log.with("stamp[slow]").stream().map(line -> line.replaceAll(".*: | on .*", "")))
        .startsWith(
            "checked by 1",
            "acting by 1",
            "written by 1",
            "checked by 2",
            "acting by 2",
            "written by 2");
    tend.awaitBundles(2);
  }

  @Test
  void aReplacementRechecksWhatIsInOrderAndWatchesItAgain() throws Exception {
    site.write("a", "1");
    tend.deploy("stamp.jar", PluginJar.kind("1"));
    tend.run(TestSite.GRAPH);

    tend.deploy("stamp.jar", PluginJar.kind("1").header("Bundle-Version", "0.9"));

    tend.awaitLog("stamp[a]: checked by 1 on RECHECK");
    assertThat(tend.plugin("stamp.jar").bundle()).hasValue("sample 0.9.0");
    tend.awaitBundles(2);
    site.overwriteAndAwaitRepair("a");
  }

  @Test
  void aDeleteUndoesNothingAndTheKindCanComeBack() throws Exception {
    tend.deploy("stamp.jar", PluginJar.kind("1"));
    tend.run(TestSite.GRAPH);

    tend.delete("stamp.jar");

    tend.awaitState("stamp[a]", MISSING_KIND);
    tend.awaitBundles(1);
    assertThat(site.path("a")).hasContent("1");
    assertThat(tend.status().healthy()).isFalse();
    tend.deploy("stamp.jar", PluginJar.kind("2"));
    site.awaitContent("a", "2");
  }

  @Test
  void aDeleteLetsARunningActionFinish() throws Exception {
    resources("- {name: a, path: $DIR/a, gate: $DIR/gate}");
    tend.deploy("stamp.jar", PluginJar.kind("1"));
    tend.start(TestSite.GRAPH);
    tend.awaitLog("stamp[a]: acting by 1");

    tend.delete("stamp.jar");
    tend.awaitLog("stamp.jar: unloaded");
    site.write("gate", "");

    site.awaitContent("a", "1");
    tend.awaitState("stamp[a]", MISSING_KIND);
    tend.awaitBundles(1);
  }

  @Test
  void ofTwoBundlesTheHigherVersionWinsAndThenTheFirstName() throws Exception {
    tend.deploy("b.jar", PluginJar.kind("b"));
    tend.run(TestSite.GRAPH);

    tend.deploy("a.jar", PluginJar.kind("a"));
    site.awaitContent("a", "a");
    assertThat(tend.plugin("b.jar").notes())
        .containsExactly(
            "the kind \"stamp\" is served by a.jar, which has the same version and a name that sorts first");

    tend.deploy("c.jar", PluginJar.kind("c").header("Bundle-Version", "1.10"));
    site.awaitContent("a", "c");
    tend.awaitLog("a.jar: the kind \"stamp\" is served by c.jar, which has a higher version");
    assertThat(tend.plugin("a.jar").kinds()).isEmpty();

    tend.delete("c.jar");
    site.awaitContent("a", "a");
  }

  @Test
  void aDeployedKindOutranksABuiltInOneUntilItGoes() throws Exception {
    resources("- {name: a, path: $DIR/a}\nfile:\n- {name: f, path: $DIR/f}");
    site.write("f", "");
    tend.run(TestSite.GRAPH);

    tend.deploy("file.jar", PluginJar.kind("1").named("file").header("Bundle-Version", "0.0.1"));

    site.awaitContent("f", "1");
    assertThat(tend.plugin("file.jar").notes())
        .containsExactly("it serves the kind \"file\" in place of the built-in one");
    tend.delete("file.jar");
    tend.awaitBundles(1);
    tend.awaitState("file[f]", OK);
  }

  @Test
  void aPluginAndItsLibraryMayArriveInAnyOrderAndFollowEachOther() throws Exception {
    tend.deploy("stamp.jar", PluginJar.kind("1").usingLibrary());
    tend.run(TestSite.GRAPH);
    tend.awaitRefusal("stamp.jar", "which no bundle provides");

    tend.deploy("library.jar", PluginJar.library("x"));
    site.awaitContent("a", "1+x");
    tend.deploy("library.jar", PluginJar.library("y"));
    site.awaitContent("a", "1+y");

    tend.deploy(
        "library.jar",
        PluginJar.library("z").entry("dev/tend/itests/plugins/library/Library.class", _ -> null));
    tend.awaitRefusal("library.jar", "with it, stamp.jar fails");
    site.overwriteAndAwaitRepair("a");

    tend.delete("library.jar");
    tend.awaitState("stamp[a]", MISSING_KIND);
    tend.awaitBundles(1);
  }

  @Test
  void whatAPluginThrowsFailsOnlyTheResourceThatItWorkedOn() throws Exception {
    Map<String, String> causes =
        Map.of(
            "throw",
            "out of sorts",
            "error",
            "AssertionError",
            "overflow",
            "StackOverflowError",
            "exhaust",
            "OutOfMemoryError",
            "mumble",
            "Mumble");
    List<String> places = List.of("in_watch", "in_check", "in_action");
    StringBuilder stamps = new StringBuilder("- {name: a, path: $DIR/a}\n");
    for (String place : places) {
      causes
          .keySet()
          .forEach(fault ->
              stamps.append(
                  "- {name: %s %s, path: $DIR/never, %1$s: %2$s}\n".formatted(place, fault)));
    }
    resources(stamps.toString());
    tend.deploy("stamp.jar", PluginJar.kind("1"));
    tend.start(TestSite.GRAPH);

    for (String place : places) {
      for (String fault : causes.keySet()) {
        String id = "stamp[" + place + " " + fault + "]";
        tend.awaitState(id, FAILED);
        assertThat(tend.resource(id).outcome().reason()).contains(causes.get(fault));
      }
    }
    site.awaitContent("a", "1");
    tend.awaitState("other[bystander]", OK);
  }

  @Test
  void anOldVersionThatFailsToStopDoesNotHoldTheNewOneUp() throws Exception {
    tend.deploy("stamp.jar", PluginJar.kind("1").failingIn("stop", PluginFault.ERROR));
    tend.run(TestSite.GRAPH);

    tend.deploy("stamp.jar", PluginJar.kind("2"));

    site.awaitContent("a", "2");
    tend.awaitBundles(2);
  }
}
