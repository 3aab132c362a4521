package dev.tend.resource.file.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.file.FileFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileModeTest extends FileFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "u=rw,go=r",
        "a+X",
        "u=rwX,g=rX,o=",
        "+x",
        "+w",
        "=r",
        "g=u",
        "o=g-w",
        "ug+s",
        "+t",
        "o+t",
        "u-s",
        "g=rx",
        "a=",
        "u+x-w",
        "go-rwx",
        "a+X,u+x",
        "o+s,u+t"
      })
  void aSymbolicModeMeansWhatItDoesToChmod(String text) throws Exception {
    write("f", "");
    mkdir("d");
    for (int start : new int[] {0644, 0700, 06751, 01070}) {
      for (String name : new String[] {"f", "d"}) {
        chmod(name, start);
        sh("umask 022; chmod %1$s %2$s; chmod %1$s %2$s".formatted(text, name));
        assertThat(FileOwnership.octal(FileMode.parse(text).applyTo(start, name.equals("d"), 022)))
            .as("%s from %o", name, start)
            .isEqualTo(mode(name));
      }
    }
    chmod("d", 0700);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "999",
        "17777",
        "0x1ff",
        "64 4",
        "0o",
        "rw-r--r--",
        "u",
        "u=rw,",
        "u=q",
        "g=uo",
        "٦٤٤"
      })
  void refusesWhatIsNoMode(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FileMode.parse(text))
        .withMessageContaining("is not a mode");
  }

  @Test
  void refusesAModeThatNeverSettles() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FileMode.parse("o=u,u=g,g=o"))
        .withMessageContaining("each time");
  }
}
