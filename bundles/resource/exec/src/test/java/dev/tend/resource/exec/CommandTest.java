package dev.tend.resource.exec;

import static dev.tend.api.kind.Cause.EVENT;
import static dev.tend.api.kind.Cause.RECHECK;
import static dev.tend.api.kind.Cause.REFRESH;
import static dev.tend.api.kind.Cause.START;
import static dev.tend.resource.exec.ExecSpecBuilder.list;
import static dev.tend.resource.exec.ExecSpecBuilder.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest extends ExecFixture {
  @Test
  void aCheckRunsNothing() throws Exception {
    assertThat(driver.check(fields.spec(), START)).isInstanceOf(Change.class);
    assertThat(runs()).isZero();
  }

  @Test
  void withNoGuardItRunsOnEveryCauseButARecheck() throws Exception {
    assertThat(apply(START).isAlways()).isTrue();
    assertThat(apply(EVENT).verb()).isEqualTo(Change.Verb.UPDATE);
    assertThat(apply(REFRESH).verb()).isEqualTo(Change.Verb.REFRESH);
    expectInOrder(RECHECK);
    assertThat(runs()).isEqualTo(3);
  }

  @Test
  void refreshonlyRunsOnlyWhenNotified() throws Exception {
    fields.refreshonly = true;
    expectInOrder(START, EVENT, RECHECK);
    assertThat(apply(REFRESH).isAlways()).isTrue();
    assertThat(runs()).isEqualTo(1);
  }

  @Test
  void textWithNoShellIsSplitAtWhiteSpaceAndNothingElse() throws Exception {
    fields.shell = "";
    fields.cmd = text("  printf\t[%s]\na  b * $1 ");
    apply(START);
    assertThat(output("stdout")).isEqualTo("[a][b][*][$1]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true && true", "true >log", "test -n 'a b'", "test -d /srv/$SITE"})
  void textThatWasWrittenForAShellAndGetsNoneFailsBeforeAnythingRuns(String text) throws Exception {
    fields.ifcmd = text(text);
    assertThatThrownBy(() -> apply(START))
        .hasMessageContainingAll("ifcmd has no shell", "set ifshell");
    assertThat(folder.resolve("log")).doesNotExist();

    fields.ifcmd = list("true", text);
    apply(START);
  }

  @Test
  void aListIsPassedAsWritten() throws Exception {
    fields.shell = "";
    fields.cmd = list("printf", "[%s]", "a  b", "", "*");
    apply(START);
    assertThat(output("stdout")).isEqualTo("[a  b][][*]");
  }

  @Test
  void runsInItsFolderWithItsVariablesAndPublishesEachStream() throws Exception {
    fields.cmd = text("pwd -P; echo $GREETING >&2");
    fields.env = Map.of("GREETING", "héllo");
    apply(START);
    assertThat(output("stdout")).isEqualTo(folder.toRealPath() + "\n");
    assertThat(output("stderr")).isEqualTo("héllo\n");
    assertThat(output("output")).isEqualTo(folder.toRealPath() + "\nhéllo\n");
  }

  @Test
  void binaryOutputIsPublishedByteForByte() throws Exception {
    fields.cmd = text("printf '\\377\\000'");
    apply(START);
    assertThat(driver.outputs.get("stdout").toArray()).containsExactly(-1, 0);
  }

  @Test
  void aStreamThatWasCutIsNotPublished() throws Exception {
    fields.cmd = text("head -c 3000000 /dev/zero; echo short >&2");
    apply(START);
    assertThat(driver.outputs).containsOnlyKeys("stderr");
  }

  @Test
  void aFailureShowsTheEndOfTheOutputAndNoArguments() {
    fields.cmd = text("seq 1000000; exit 3 # private");
    Failure failure = catchThrowableOfType(Failure.class, () -> apply(START));
    assertThat(failure).hasMessage("cmd (/bin/sh) exited with status 3");
    assertThat(failure.detail()).endsWith("\n1000000").hasLineCount(41);
    assertThat(failure.isUntouched()).isFalse();
    assertThat(driver.outputs).isEmpty();
  }

  @Test
  void returnsReplacesZeroAsTheSignOfSuccess() throws Exception {
    fields.returns = List.of(2, 3);
    fields.cmd = text("exit 3");
    apply(START);
    fields.cmd = text("exit 0");
    assertThatThrownBy(() -> apply(START)).hasMessageContaining("status 0; returns allows [2, 3]");
  }

  @Test
  void aTimeoutFailsWhateverTheStatusAndLeavesNoChild() throws Exception {
    fields.cmd = text("sleep 300 & echo $! >pid; echo waiting; wait");
    fields.timeout = 2;
    fields.returns = List.of(0, 137, 143);
    Failure failure = catchThrowableOfType(Failure.class, () -> apply(START));
    assertThat(failure).hasMessage("cmd (/bin/sh) timed out after 2 s");
    assertThat(failure.detail()).isEqualTo("waiting");
    assertThat(childRuns()).isFalse();
  }

  @Test
  void aNegativeOrHugeTimeoutIsNoLimit() throws Exception {
    for (long timeout : new long[] {-1, Long.MAX_VALUE}) {
      fields.timeout = timeout;
      apply(START);
    }
    assertThat(runs()).isEqualTo(2);
  }

  @Test
  void aCommandThatCannotStartHasTouchedNothing() {
    fields.user = "tend-no-such-user";
    Failure failure = catchThrowableOfType(Failure.class, () -> apply(START));
    assertThat(failure).hasMessageContaining("no user \"tend-no-such-user\"");
    assertThat(failure.isUntouched()).isTrue();
  }

  @Test
  @Tag("root")
  void theCommandAndItsGuardRunAsTheUserAndGroup() throws Exception {
    fields.cwd = Path.of("/");
    fields.user = "nobody";
    fields.group = "4242";
    fields.unless = text("test $(id -u) = 0");
    fields.cmd = text("id -un; id -g");
    apply(START);
    assertThat(output("stdout")).isEqualTo("nobody\n4242\n");
  }
}
