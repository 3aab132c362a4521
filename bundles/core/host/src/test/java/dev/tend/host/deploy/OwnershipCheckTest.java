package dev.tend.host.deploy;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.linux.LinuxMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OwnershipCheckTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  private final OwnershipCheck ownership = new OwnershipCheck(machine);
  @TempDir Path top;
  private Path jar;

  /** The jar is reached through a link in a folder that its real path does not show. */
  @BeforeEach
  void linkToAJar() throws IOException {
    TestJars.bundle(TestJars.folder(top.resolve("store")).resolve("a.jar"), "a");
    Files.createSymbolicLink(
        TestJars.folder(top.resolve("between")).resolve("way"), Path.of("../store"));
    jar =
        Files.createSymbolicLink(
            TestJars.folder(top.resolve("deploy")).resolve("a.jar"),
            top.resolve("between/way/a.jar"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"store/a.jar", "store", "between", "deploy"})
  void anythingOnTheWayThatEveryUserCanWriteIsRefusedWithTheCure(String place) throws IOException {
    Path unsafe = TestJars.chmod(top.resolve(place), 0757);

    assertThatThrownBy(() -> ownership.check(jar))
        .hasMessage(
            "%s can be written by every user, who could run code as Tend; mend it with: chmod go-w %s",
            unsafe, unsafe);
  }

  @Test
  void aStickyFolderIsSafeOnTheWayButNotAtTheEnd() throws Exception {
    Path sticky = TestJars.chmod(top.resolve("between"), 01777);

    ownership.check(jar);
    assertThatThrownBy(() -> ownership.check(sticky)).hasMessageContaining("by every user");
  }

  @Test
  void aLoopOfLinksIsRefused() throws IOException {
    Path loop = Files.createSymbolicLink(top.resolve("loop"), Path.of("loop"));

    assertThatThrownBy(() -> ownership.check(loop)).hasMessageContaining("links that never end");
  }
}
