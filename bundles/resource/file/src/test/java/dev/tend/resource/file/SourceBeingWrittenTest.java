package dev.tend.resource.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Finding;
import java.io.OutputStream;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** A source that a program has open for writing. */
class SourceBeingWrittenTest extends FileFixture {
  private FileSpecBuilder mirror() {
    return file("copy/").source(at("source")).recurse();
  }

  @Test
  void aWriterThatComesAfterTheCheckLeavesTheOldContent() throws Exception {
    write("copy", "old");
    FileSpecBuilder copy = file("copy").source(write("source", "new"));
    Change change = change(copy);
    try (OutputStream writer = Files.newOutputStream(at("source"))) {
      Failure failure = failure(change);
      assertThat(failure.asksToCheckAgain() && failure.isUntouched()).isTrue();
      assertThat(check(copy)).isInstanceOf(Finding.Waiting.class);
      assertThat(tree("")).containsExactly("copy", "source");
      assertThat(at("copy")).hasContent("old");
      writer.write('x');
    }
    apply(copy);
    assertThat(at("copy")).hasContent("x");
  }

  @Test
  void theRestOfAFolderIsCopiedAndThenItWaits() throws Exception {
    write("source/a", "a");
    write("copy/b", "old");
    try (OutputStream _ = Files.newOutputStream(at("source/b"))) {
      assertThat(failure(change(mirror())).asksToCheckAgain()).isTrue();
      assertThat(at("copy/a")).hasContent("a");
      assertThat(at("copy/b")).hasContent("old");
      assertThat(check(mirror())).isInstanceOf(Finding.Waiting.class);
    }
    apply(mirror());
    assertThat(at("copy/b")).isEmptyFile();
  }

  @Test
  void anEditorsSwapFileIsNeitherCopiedNorWaitedFor() throws Exception {
    write("source/a", "a");
    try (OutputStream _ = Files.newOutputStream(at("source/.a.swp"))) {
      apply(mirror());
      assertThat(tree("copy")).containsExactly("a");
    }
  }
}
