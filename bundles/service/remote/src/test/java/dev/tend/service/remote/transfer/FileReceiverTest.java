package dev.tend.service.remote.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.engine.input.InputGuard;
import dev.tend.kit.disk.FileTrees;
import dev.tend.linux.LinuxMachine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileReceiverTest {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  @TempDir Path folder;

  private FileManifest survey() throws IOException {
    FileManifest manifest = new FileManifest(new DigestCache());
    InputGuard guard = new InputGuard(machine, List.of(), Optional.empty(), _ -> {});
    manifest.addSource(folder.resolve("tree"), machine.disk(), guard);
    return manifest;
  }

  /** Gives the number of contents that had to be sent. */
  private int mirror(FileReceiver receiver) throws IOException {
    FileManifest manifest = survey();
    for (int sent = 0; ; ) {
      for (ManifestItem item : manifest.items.values()) {
        receiver.addItem(item.toMessage());
      }
      List<String> wanted = receiver.applyOffer();
      if (wanted.isEmpty()) {
        return sent;
      }
      for (String key : wanted) {
        try (InputStream content = manifest.contents.get(key).open()) {
          receiver.append(Bytes.copyOf(content.readAllBytes()));
        }
        receiver.store(key);
        sent++;
      }
    }
  }

  private FileReceiver depot(String name) throws IOException {
    return new FileReceiver(folder.resolve(name), folder.resolve("kept"));
  }

  private Path copyIn(String work) {
    return folder.resolve(work).resolve(FileManifest.pathOfCopy(folder.resolve("tree")));
  }

  private static List<String> describe(Path top) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> tree = Files.walk(top)) {
      for (Path path : tree.sorted().toList()) {
        String content =
            Files.isSymbolicLink(path)
                ? Files.readSymbolicLink(path).toString()
                : Files.isDirectory(path) ? "/" : Files.readString(path);
        lines.add(
            top.relativize(path)
                + " "
                + Files.getAttribute(path, "unix:mode", LinkOption.NOFOLLOW_LINKS)
                + " "
                + content);
      }
    }
    return lines;
  }

  @Test
  void aFileFromAGroupWritableFolderCanServeAsASource() throws IOException {
    Path tree = Files.createDirectory(folder.resolve("tree"));
    Files.setAttribute(tree, "unix:mode", 0775);
    Files.writeString(tree.resolve("file"), "content");

    var _ = mirror(depot("work"));

    try (var copy = machine.disk().follow(copyIn("work").resolve("file")).orElseThrow()) {
      assertThat(copy.mayBePlanted()).isFalse();
    }
    assertThat(describe(copyIn("work"))).isEqualTo(describe(tree));
  }

  @Test
  void theCopyFollowsAnyEditAndNoLinkLeadsAChangeOutOfIt() throws IOException {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Files.writeString(outside.resolve("a"), "outside");
    List<String> untouched = describe(outside);
    Path tree = Files.createDirectory(folder.resolve("tree"));
    FileReceiver receiver = depot("work");
    Random random = new Random(1);
    for (int edit = 0; edit < 400; edit++) {
      Path path = tree;
      do {
        path = path.resolve(random.nextBoolean() ? "a" : "b \n");
      } while (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && random.nextInt(4) > 0);
      FileTrees.delete(path);
      switch (random.nextInt(6)) {
        case 0, 1 -> Files.createDirectory(path);
        case 2 -> Files.createSymbolicLink(path, outside);
        case 3, 4 ->
            Files.setAttribute(
                Files.writeString(path, "x".repeat(random.nextInt(3))),
                "unix:mode",
                random.nextBoolean() ? 0644 : 0750);
        default -> {}
      }
      if (random.nextBoolean()) {
        mirror(receiver);
        assertThat(describe(copyIn("work"))).as("edit %d", edit).isEqualTo(describe(tree));
      }
    }
    assertThat(describe(outside)).isEqualTo(untouched);
  }

  @Test
  void aLaterRunNeedsOnlyWhatIsNewOrDamaged() throws IOException {
    Path tree = Files.createDirectory(folder.resolve("tree"));
    Files.writeString(tree.resolve("a"), "a");
    Files.writeString(tree.resolve("b"), "b");
    assertThat(mirror(depot("first"))).isEqualTo(2);
    assertThat(mirror(depot("second"))).isZero();
    Files.writeString(copyIn("second").resolve("a"), "damaged");
    assertThat(mirror(depot("third"))).isEqualTo(1);
    assertThat(describe(copyIn("third"))).isEqualTo(describe(tree));
  }

  @Test
  void aSourceThatIsBeingWrittenIsNotSentButAnEditorsSwapFileHoldsUpNothing() throws IOException {
    Path tree = Files.createDirectory(folder.resolve("tree"));
    try (OutputStream _ = Files.newOutputStream(tree.resolve(".a.swp"))) {
      try (OutputStream _ = Files.newOutputStream(tree.resolve("a"))) {
        assertThatThrownBy(this::survey).hasMessageContaining("tree/a is being written");
      }
      assertThat(survey().items)
          .containsKey(FileManifest.pathOfCopy(tree.resolve("a")))
          .doesNotContainKey(FileManifest.pathOfCopy(tree.resolve(".a.swp")));
    }
  }
}
