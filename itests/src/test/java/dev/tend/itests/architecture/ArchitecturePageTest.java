package dev.tend.itests.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The architecture page stays true to the source. */
class ArchitecturePageTest {
  private static String page;
  private static List<Path> sources;

  @BeforeAll
  static void readPageAndListSources() throws IOException {
    page = Files.readString(ProjectPaths.ROOT.resolve("docs/architecture.md"));
    sources = new ArrayList<>();
    for (String top : List.of("bundles", "distribution/launcher", "testkit", "itests/src")) {
      try (Stream<Path> tree = Files.walk(ProjectPaths.ROOT.resolve(top))) {
        tree.filter(path -> path.toString().matches(".*/src/.*\\.java")).forEach(sources::add);
      }
    }
  }

  @Test
  void everyClassThatItNamesExists() {
    assertThat(matches("(?<=`)[A-Z][a-z]\\w+(?=[`.])", page))
        .isNotEmpty()
        .allSatisfy(name ->
            assertThat(sources.stream().anyMatch(it -> it.endsWith(name + ".java")))
                .as(name)
                .isTrue());
  }

  @Test
  void itListsEveryNamedThread() throws IOException {
    List<String> threads = new ArrayList<>();
    for (Path source : sources) {
      if (source.toString().matches(".*/bundles/.*/src/main/.*")) {
        for (String line : Files.readAllLines(source)) {
          if (line.contains("Thread") || line.contains(".name(")) {
            threads.addAll(matches("(?<=\")(tend|dbus|libvirt)-[a-z-]+", line));
          }
        }
      }
    }
    assertThat(threads).contains("tend-load");
    assertThat(threads).filteredOn(name -> !page.contains("`" + name)).isEmpty();
  }

  private static List<String> matches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(MatchResult::group).toList();
  }
}
