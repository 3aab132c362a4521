package dev.tend.api.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GlobTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      textBlock =
          """
          * /etc/motd true
          * '' true
          web* web true
          web* web1 true
          web? web12 false
          web? web false
          w?b w😀b true
          *.conf a.conf.bak false
          *a*b xaxab true
          a\\* a* true
          a\\* ab false
          [ab]{c} [ab]{c} true
          [ab] a false
          Web web false
          """)
  void matchesWholeNames(String pattern, String name, boolean matches) {
    assertThat(Glob.matches(pattern, name)).isEqualTo(matches);
  }

  @Test
  void manyStarsDoNotMakeAMismatchTakeForEver() {
    assertThat(Glob.matches("*a".repeat(100) + "b", "a".repeat(1000))).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          *.yaml => [a.yaml, b.yaml]
          .*.yaml => [.hidden.yaml]
          [b-z].* => [b.yaml]
          {a,x}.yaml => [a.yaml]
          **/c.yaml => [sub/deep/c.yaml]
          sub/** => [sub/deep/c.yaml]
          missing/*.yaml => []
          """)
  void findsFilesAsAShellDoes(String pattern, String expected) throws IOException {
    Files.createDirectories(folder.resolve("sub/deep"));
    for (String file : List.of("b.yaml", "a.yaml", ".hidden.yaml", "sub/deep/c.yaml")) {
      Files.createFile(folder.resolve(file));
    }
    assertThat(Glob.findFiles(folder, pattern, _ -> {}).stream().map(folder::relativize).toList())
        .hasToString(expected);
  }

  @Test
  void announcesAFolderThatDoesNotExistYet() throws IOException {
    List<Path> announced = new ArrayList<>();
    Glob.findFiles(folder, "roles/*.yaml", announced::add);
    assertThat(announced).containsExactly(folder.resolve("roles"));
  }
}
