package dev.tend.resource.exec;

import static dev.tend.api.kind.Cause.RECHECK;
import static dev.tend.api.kind.Cause.REFRESH;
import static dev.tend.api.kind.Cause.START;
import static dev.tend.resource.exec.ExecSpecBuilder.list;
import static dev.tend.resource.exec.ExecSpecBuilder.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Finding;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ExecGuardsTest extends ExecFixture {
  @Test
  void ifcmdLetsTheCommandRunOnlyByExitingWithZero() throws Exception {
    fields.ifcmd = text("test ! -e log");
    assertThat(apply(RECHECK).isAlways()).isFalse();
    expectInOrder(Cause.values());
    assertThat(runs()).isEqualTo(1);
  }

  @Test
  void unlessHoldsTheCommandBackByExitingWithZero() throws Exception {
    fields.unless = list("test", "-e", "log");
    assertThat(apply(START).isAlways()).isFalse();
    expectInOrder(Cause.values());
  }

  @Test
  void ifcmdHasOnlyItsOwnShellButUnlessBorrowsTheCommands() throws Exception {
    fields.ifcmd = text("true && false");
    fields.unless = text("true && false");
    assertThatThrownBy(() -> apply(START)).hasMessageContaining("ifcmd has no shell");
    fields.ifcmd = text("");
    apply(START);
    fields.ifcmd = text("true && false");
    fields.ifshell = "/bin/sh";
    expectInOrder(START);
  }

  @Test
  void everyGuardMustAgreeAndLaterOnesAreNotAsked() throws Exception {
    fields.creates = Optional.of(Files.createFile(folder.resolve("made")));
    fields.ifcmd = text("touch asked");
    fields.unless = text("true");
    expectInOrder(START);
    assertThat(folder.resolve("asked")).doesNotExist();
    Files.delete(folder.resolve("made"));
    expectInOrder(START);
    assertThat(folder.resolve("asked")).exists();
  }

  @Test
  void aDanglingLinkCountsAsCreated() throws Exception {
    fields.creates = Optional.of(Files.createSymbolicLink(folder.resolve("l"), Path.of("gone")));
    expectInOrder(Cause.values());
  }

  @Test
  void aCommandThatDoesNotMakeWhatItPromisedFails() throws Exception {
    fields.creates = Optional.of(folder.resolve("typo"));
    assertThatThrownBy(() -> apply(START)).hasMessageContainingAll("did not make", "typo");
  }

  @Test
  void refreshonlyAsksItsGuardsOnlyWhenNotified() throws Exception {
    fields.refreshonly = true;
    fields.unless = text("touch asked");
    expectInOrder(START, RECHECK);
    assertThat(folder.resolve("asked")).doesNotExist();
    expectInOrder(REFRESH);
    assertThat(folder.resolve("asked")).exists();
  }

  @Test
  void aGuardThatCannotStartGivesNoAnswer() throws Exception {
    fields.ifcmd = text("tend-no-such-program");
    assertThat(driver.check(fields.spec(), START))
        .isInstanceOfSatisfying(
            Finding.Unknown.class,
            unknown -> assertThat(unknown.reason()).startsWith("ifcmd: cannot start tend-no-"));
    fields.ifcmd = text("");
    fields.unless = list("tend-no-such-program");
    assertThat(driver.check(fields.spec(), START)).isInstanceOf(Finding.Unknown.class);
  }

  @Test
  void aGuardThatTimesOutFailsAndLeavesNoChild() throws Exception {
    fields.unless = text("sleep 300 & echo $! >pid; wait");
    fields.timeout = 2;
    assertThatThrownBy(() -> driver.check(fields.spec(), START))
        .hasMessage("unless (/bin/sh) timed out after 2 s");
    assertThat(childRuns()).isFalse();
  }
}
