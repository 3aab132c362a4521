package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ChangeTest extends FileFixture {
  private static final String BY_SIZE = "content: 3 bytes -> 6 bytes";

  @Test
  void showsTheFirstLineThatDiffersInAPublicFile() throws Exception {
    write("f", "same\nport 80\u001b\n");
    assertThat(diffs(change(file("f").content("same\nport 443\n"))))
        .containsExactly("content: line 2 \"port 80\\x1b\" -> \"port 443\"");
    assertThat(diffs(change(file("f").content("same\n"))))
        .singleElement()
        .asString()
        .endsWith("(end of file)");
  }

  @Test
  void showsOnlySizesIfOthersCannotReadEitherSide() throws Exception {
    write("f", "old");
    assertThat(diffs(change(file("f").content("secret").mode("0640")))).contains(BY_SIZE);
    write("source", "secret");
    chmod("source", 0600);
    assertThat(diffs(change(file("f").source(at("source"))))).containsExactly(BY_SIZE);
    chmod("f", 0640);
    assertThat(diffs(change(file("f").content("secret").mode("0644")))).contains(BY_SIZE);
    write("closed/open/f", "old");
    chmod("closed", 0750);
    assertThat(diffs(change(file("closed/open/f").content("secret")))).containsExactly(BY_SIZE);
  }

  @Test
  void offersABackupOfEachFileThatItDestroysThoughNotUndoable() throws Exception {
    write("d/large", "x".repeat(100_000));
    for (FileSpecBuilder fields :
        List.of(file("d/large").content("new"), file("d/large").absent(), file("d/").purge())) {
      try (var content = change(fields).backups().getFirst().source().open()) {
        assertThat(content.readAllBytes()).hasSize(100_000);
      }
    }
    assertThat(change(file("d/large").mode("0600")).backups()).isEmpty();
  }

  @Test
  void theFingerprintFollowsTheFileAndItsSource() throws Exception {
    write("f", "old");
    FileSpecBuilder copy = file("f").source(write("source", "new"));
    String first = change(copy).fingerprint();
    assertThat(change(copy).fingerprint()).isEqualTo(first);
    write("f", "older");
    String second = change(copy).fingerprint();
    write("source", "newer!");
    assertThat(change(copy).fingerprint()).isNotIn(first, second);
    assertThat(second).isNotEqualTo(first);
  }

  @Test
  void theFingerprintOfAPurgeFollowsOnlyWhatWouldGo() throws Exception {
    write("d/stray", "x");
    declare("d/declared");
    String first = change(file("d/").purge()).fingerprint();
    write("d/declared", "x");
    assertThat(change(file("d/").purge()).fingerprint()).isEqualTo(first);
    write("d/another", "x");
    assertThat(change(file("d/").purge()).fingerprint()).isNotEqualTo(first);
  }
}
