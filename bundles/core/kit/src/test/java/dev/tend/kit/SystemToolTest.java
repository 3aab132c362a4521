package dev.tend.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Failure;
import dev.tend.api.machine.Exit;
import dev.tend.linux.LinuxMachine;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SystemToolTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  private final SystemTool shell = new SystemTool("sh", "install a shell");

  @Test
  void aMissingToolNamesItsCureAndHasChangedNothing() {
    SystemTool missing = new SystemTool("tend-no-such-tool", "install the package none");

    assertThat(missing.isInstalled()).isFalse();
    assertThatThrownBy(() -> missing.run(machine, List.of()))
        .hasMessage("tend-no-such-tool is not installed; install the package none")
        .matches(thrown -> ((Failure) thrown).isUntouched());
  }

  @Test
  void itRunsUntranslatedWithTheSystemFoldersOnItsPath() throws Exception {
    Exit exit = shell.run(machine, List.of("-c", "echo $LC_ALL $PATH"));

    assertThat(exit.stdout().lossyText()).startsWith("C.UTF-8 ").contains("/usr/sbin");
  }

  @Test
  void aStatusOtherThanZeroFailsWithTheOutput() {
    assertThatThrownBy(() -> shell.run(machine, List.of("-c", "echo broken >&2; exit 3")))
        .hasMessage("sh exited with 3")
        .matches(thrown -> ((Failure) thrown).detail().contains("broken"));
  }
}
