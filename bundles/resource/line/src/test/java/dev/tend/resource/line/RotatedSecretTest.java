package dev.tend.resource.line;

import static dev.tend.resource.line.LineEngineDriver.secret;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.engine.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A line with a secret is not left behind, and the secret is not stored to achieve that. */
@Timeout(120)
class RotatedSecretTest {
  private final Path conf;
  private final Path prefix;
  private final LineEngineDriver line;

  RotatedSecretTest(@TempDir Path folder) throws IOException {
    conf = Files.writeString(folder.resolve("conf"), "mine\n");
    Files.setAttribute(conf, "unix:mode", 0600);
    prefix = folder.resolve("prefix");
    line = new LineEngineDriver(prefix);
  }

  @AfterEach
  void noSecretIsStored() throws IOException {
    try (Stream<Path> files = Files.walk(prefix)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains("-s3cret")).as("%s", file).isFalse();
      }
    }
  }

  private Outcome apply(Object content) throws Exception {
    return line.apply(Map.of("file", conf, "content", content));
  }

  @Test
  void theNewSecretTakesThePlaceOfTheOld() throws Exception {
    apply(secret("first-s3cret"));
    Files.writeString(conf, "last\n", StandardOpenOption.APPEND);

    assertThat(apply(secret("second-s3cret")).toString()).doesNotContain("-s3cret");

    assertThat(conf).hasContent("mine\nsecond-s3cret\nlast");
    assertThat(apply(secret("second-s3cret")).result()).isEqualTo(Outcome.Result.UNCHANGED);
    line.undo();
    assertThat(conf).hasContent("mine\nlast");
    assertThat(line.warnings).isEmpty();
  }

  @Test
  void plainContentReplacesASecretButNotOtherPlainContent() throws Exception {
    apply(secret("first-s3cret"));

    assertThat(apply("one").toString()).doesNotContain("-s3cret");
    apply("two");

    assertThat(conf).hasContent("mine\none\ntwo");
  }

  @Test
  void aSecretThatWasAlreadyInTheFileIsReplacedToo() throws Exception {
    // For an undo, the ledger would keep whatever was there before the first change.
    line.undoable = false;
    Files.writeString(conf, "first-s3cret\nmine\n");
    apply(secret("first-s3cret"));
    assertThat(apply(secret("first-s3cret")).result()).isEqualTo(Outcome.Result.UNCHANGED);

    apply(secret("second-s3cret"));

    assertThat(conf).hasContent("second-s3cret\nmine");
  }

  @Test
  void severalLinesAreReplacedAsAWholeWhetherTheyGrowOrShrink() throws Exception {
    for (String content :
        List.of("[a]\nfirst-s3cret", "[a]\nfirst-s3cret\nsecond-s3cret", "[a]\nfirst-s3cret")) {
      apply(secret(content));

      assertThat(conf).hasContent("mine\n" + content);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anUndoTakesAnEarlierSecretOutOfAnEarlierFile(boolean stillSecret) throws Exception {
    Path other = conf.resolveSibling("other");
    apply(secret("first-s3cret"));
    line.apply(Map.of("file", other, "content", stillSecret ? secret("second-s3cret") : "plain"));

    Files.setAttribute(conf, "unix:mode", 0644);
    Files.setAttribute(conf.getParent(), "unix:mode", 0755);

    assertThat(line.undo().toString()).doesNotContain("-s3cret");

    assertThat(conf).hasContent("mine");
    assertThat(other).doesNotExist();
  }
}
