package dev.tend.linux.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.linux.NamespacedJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MountedFileTest {
  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"aFullOrReadOnlyDiskKeepsTheOldContent", "aBindMountedFileIsRecognised"})
  void inNamespacesOfItsOwn(String scenario, @TempDir Path folder) throws Exception {
    NamespacedJvm.run(MountedFileTest.class, scenario, folder);
  }

  static void aFullOrReadOnlyDiskKeepsTheOldContent(Path folder) throws Exception {
    NamespacedJvm.execute("mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", folder.toString());
    Path file = Files.writeString(folder.resolve("f"), "old");
    assertRefused(file, "is full");
    NamespacedJvm.execute("mount", "-o", "remount,bind,ro", folder.toString());
    assertRefused(file, "read-only");
  }

  static void aBindMountedFileIsRecognised(Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("f"), "old");
    NamespacedJvm.execute("mount", "--bind", file.toString(), file.toString());
    assertRefused(file, "mount point");
    try (Entry outer = new LinuxDisk().find(folder).orElseThrow();
        Entry inner = new LinuxDisk().find(file).orElseThrow()) {
      assertThat(inner.status().mount()).isNotEqualTo(outer.status().mount());
    }
  }

  private static void assertRefused(Path file, String why) {
    Failure failure =
        catchThrowableOfType(
            Failure.class,
            () -> new LinuxDisk().replace(file, Bytes.copyOf(new byte[1 << 20]), Access.KEEP));
    assertThat(failure).hasMessageContaining(file.toString()).hasMessageContaining(why);
    assertThat(failure.isUntouched()).isTrue();
    assertThat(file).hasContent("old");
    assertThat(file.getParent().toFile().list()).containsExactly("f");
  }
}
