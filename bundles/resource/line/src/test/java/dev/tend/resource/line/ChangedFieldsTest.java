package dev.tend.resource.line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Diff;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of the lines that a resource wrote before its fields changed. */
@Timeout(120)
class ChangedFieldsTest {
  private final Path conf;
  private final Path other;
  private final LineEngineDriver line;

  ChangedFieldsTest(@TempDir Path folder) throws Exception {
    conf = Files.writeString(folder.resolve("conf"), "mine\n");
    other = Files.writeString(folder.resolve("other"), "mine\n");
    line = new LineEngineDriver(folder.resolve("prefix"));
  }

  @Test
  void newContentReplacesTheEarlierLineAlthoughMatchDoesNotFindThat() throws Exception {
    Files.writeString(conf, "#Port 22\nlast\n");
    for (String port : List.of("Port 23", "Port 24")) {
      line.apply(Map.of("file", conf, "content", port, "match", "^#Port"));

      assertThat(conf).hasContent(port + "\nlast");
    }
  }

  @Test
  void anUndoReachesEachFileThatTheResourceHasEditedAndTakesBackOnlyWhatItWroteThere()
      throws Exception {
    line.apply(Map.of("file", other, "content", "x"));
    line.apply(Map.of("file", conf, "content", "y"));
    Files.writeString(conf, "x\n", StandardOpenOption.APPEND);

    line.undo();

    assertThat(other).hasContent("mine");
    assertThat(conf).hasContent("mine\nx");
  }

  @Test
  void anEditThatALaterOneReplacedIsNotReportedAsSpared() throws Exception {
    Files.writeString(conf, "port 22\n");
    line.apply(Map.of("file", conf, "content", "port 23", "match", "^port"));
    line.apply(Map.of("file", conf, "content", "port 24", "match", "^port "));

    line.undo();

    assertThat(conf).hasContent("port 22");
    assertThat(line.warnings).isEmpty();
  }

  @Test
  void anUndoThatSparesOneLineTakesBackTheOthersAndSaysSo() throws Exception {
    line.apply(Map.of("file", conf, "content", "x"));
    line.apply(Map.of("file", conf, "content", "port 1", "match", "^port"));
    Files.writeString(conf, "mine\nx\nport 2\n");

    assertThat(line.undo().diffs()).extracting(Diff::field).containsExactly("line", "spare");

    assertThat(conf).hasContent("mine\nport 2");
    assertThat(line.warnings)
        .singleElement()
        .asString()
        .contains("not all was undone", "not as Tend left it");
  }

  @Test
  void anUndoWaitsWhileTheFileOfAnEarlierEditIsBeingSaved() throws Exception {
    line.apply(Map.of("file", other, "content", "port 1", "match", "^port"));
    line.apply(Map.of("file", conf, "content", "y"));

    try (Writer saving = Files.newBufferedWriter(other)) {
      saving.append("mine\nport").flush();

      assertThat(line.planUndo().reason()).contains("other is being written");
    }
  }
}
