package dev.tend.linux.disk;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.linux.NamespacedJvm;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The input is d/f. User 4001 wrote the graph, and 4002 is a stranger. */
@Tag("root")
class InputTrustTest {
  @TempDir Path folder;

  private void follow(String setup) throws Exception {
    String script = "umask 022; cd \"$0\" && mkdir d && echo x >d/f && echo y >real && " + setup;
    NamespacedJvm.execute("sh", "-c", script, folder.toString());
    new LinuxDisk().followInput(folder.resolve("d/f"), Set.of(0L, 4001L)).orElseThrow().close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "chmod 1777 d",
        "chmod 1777 d; chown 4001 d/f",
        "chmod 775 d; chmod 664 d/f",
        "chown -R 4002 d",
        "ln -sf ../real d/f",
        "ln -sf ../real d/f; chown -h 4001 d d/f; chmod 775 d",
        "ln -f real d/f; chmod 775 d"
      })
  void ordinaryInputsAreRead(String setup) throws Exception {
    follow(setup);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          chmod 666 d/f                             | every user can write to it;
          chmod 777 d                               | every user can write to the folder
          chmod 777 .                               | every user can write to the folder
          chmod 1777 d; chown 4002 d/f              | another user made
          chmod 1777 .; chown 4002 d                | another user made
          ln -sf ../real d/f; chmod 666 real        | every user can write to it;
          ln -sf ../real d/f; chown -h 4002 d/f     | planted the symbolic link
          ln -sf ../real d/f; chown 4002 d          | planted the symbolic link
          ln -sf ../real d/f; chmod 775 d           | planted the symbolic link
          ln -f real d/f; chown 4002 d              | hard link
          """)
  void whatAStrangerCouldHaveSuppliedIsRefused(String setup, String cause) {
    assertThatThrownBy(() -> follow(setup)).hasMessageContaining(cause);
  }
}
