package dev.tend.resource.exec;

import static dev.tend.resource.exec.ExecSpecBuilder.list;
import static dev.tend.resource.exec.ExecSpecBuilder.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Uid;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeclarationTest extends ExecFixture {
  @Test
  void emptyTextMeansThatAFieldIsNotSet() {
    assertThat(fields.spec().isGuarded()).isFalse();
    assertThat(driver.objections(fields.spec())).isEmpty();
  }

  @Test
  void aCommandMustNameAProgram() {
    fields.shell = "";
    for (var cmd : List.of(text(""), text(" \n"), list(), list("", "x"))) {
      fields.cmd = cmd;
      expectObjection("cmd: cmd names no program");
    }
  }

  @Test
  void aBlankGuardIsAnErrorAndIsNeverDropped() {
    fields.unless = text(" ");
    expectObjection("unless: unless names no program");
    fields.unless = list();
    expectObjection("unless: unless names no program");
  }

  @Test
  void aListTakesNoShellUnlessAGuardUsesIt() {
    fields.cmd = list("true");
    expectObjection("shell: a cmd that is a list");
    fields.unless = text("true");
    assertThat(driver.objections(fields.spec())).isEmpty();
  }

  @Test
  void refusesWhatNoProgramCanBeGivenOrGiveBack() {
    fields.env = Map.of("A=B", "x");
    expectObjection("env: env has a name");
    fields.env = Map.of("A", "x\0");
    expectObjection("env: env.A holds a NUL");
    fields.env = Map.of();
    fields.returns = List.of(256);
    expectObjection("returns: returns has 256");
    fields.returns = List.of();
    fields.cmd = text("/bin/a\0b");
    expectObjection("cmd: cmd holds a NUL");
  }

  @Test
  void needsItsFolderItsProgramsAndItsAccounts() {
    fields.cmd = text("/opt/app/../bin/migrate /etc/app.conf");
    fields.ifcmd = list("/opt/bin/pending");
    fields.unless = text("grep -q x /etc/app.conf");
    fields.user = "app";
    fields.group = "staff";
    assertThat(new ExecKind().uids(fields.spec()).needed())
        .map(Uid::toString)
        .containsExactlyInAnyOrder(
            "path:" + folder,
            "path:/bin/sh",
            "path:/opt/bin/migrate",
            "path:/opt/bin/pending",
            "user:app",
            "group:staff");
  }

  private void expectObjection(String start) {
    assertThat(driver.objections(fields.spec())).singleElement().asString().startsWith(start);
  }
}
