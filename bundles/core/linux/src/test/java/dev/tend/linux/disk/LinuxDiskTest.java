package dev.tend.linux.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.api.Bytes;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.linux.NamespacedJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinuxDiskTest {
  private final Disk disk = new LinuxDisk();
  @TempDir Path root;

  private Folder open(Path path) throws IOException {
    return (Folder) disk.follow(path).orElseThrow();
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }

  private static int mode(Path path) throws IOException {
    return (int) Files.getAttribute(path, "unix:mode") & 07777;
  }

  private static InputStream text(String text) {
    return Bytes.utf8(text).stream();
  }

  @Test
  void aDraftIsNeverWiderThanItsFinalMode() throws Exception {
    Path file = Files.writeString(root.resolve("f"), "old");
    Files.setAttribute(file, "unix:mode", 0666);
    Set<Integer> modes = new HashSet<>();
    InputStream spy =
        new InputStream() {
          @Override
          public int read(byte[] into, int start, int length) throws IOException {
            return read();
          }

          @Override
          public int read() throws IOException {
            for (Path each : list(root)) {
              if (!each.equals(file)) {
                modes.add(mode(each));
              }
            }
            return -1;
          }
        };
    try (Folder folder = open(root);
        Draft draft = folder.draft("f", spy, Access.KEEP.withMode(0600))) {
      draft.commit();
    }
    assertThat(modes).containsExactly(0600);
    assertThat(mode(file)).isEqualTo(0600);
  }

  @Test
  void aDraftIsHiddenAndGoesUnlessItIsCommitted() throws Exception {
    try (Folder folder = open(root);
        Draft draft = folder.draft("f", text("new"), Access.KEEP)) {
      assertThat(Path.of(draft.path())).hasContent("new");
      assertThat(folder.names()).isEmpty();
      Files.writeString(root.resolve("f"), "first");
      assertThat(draft.commitIfAbsent()).isFalse();
    }
    assertThat(list(root)).singleElement().satisfies(f -> assertThat(f).hasContent("first"));
  }

  @Test
  void theNextWriteRemovesTheDraftOfAKilledProcess() throws Exception {
    Path leftover;
    try (Folder folder = open(root);
        Draft draft = folder.draft("f", text(""), Access.KEEP)) {
      leftover = Path.of(draft.path());
    }
    Files.writeString(leftover, "half");
    disk.replace(root.resolve("f"), Bytes.utf8("whole"), Access.KEEP);
    assertThat(list(root)).containsExactly(root.resolve("f"));
  }

  @Test
  void aLinkAtTheDraftsNameIsNotFollowed() throws Exception {
    Path name;
    try (Folder folder = open(root);
        Draft draft = folder.draft("f", text(""), Access.KEEP)) {
      name = Path.of(draft.path());
    }
    Files.createSymbolicLink(name, root.resolve("victim"));
    disk.replace(root.resolve("f"), Bytes.utf8("x"), Access.KEEP);
    assertThat(list(root)).containsExactly(root.resolve("f"));
  }

  @Test
  void twoDraftsOfOneFileDoNotDisturbEachOther() throws Exception {
    try (Folder folder = open(root);
        Draft first = folder.draft("f", text("first"), Access.KEEP);
        Draft second = folder.draft("f", text("second"), Access.KEEP)) {
      second.commit();
      first.commit();
    }
    assertThat(root.resolve("f")).hasContent("first");
  }

  @Test
  void aReplacementDoesNotPickUpTheFoldersDefaultAcl() throws Exception {
    Path file = Files.writeString(root.resolve("f"), "old");
    String self = Files.getAttribute(root, "unix:uid").toString();
    NamespacedJvm.execute("setfacl", "-d", "-m", "u:" + self + ":rw", root.toString());
    disk.replace(file, Bytes.utf8("new"), Access.KEEP);
    NamespacedJvm.execute("sh", "-c", "test -z \"$(getfacl -ps \"$0\")\"", file.toString());
  }

  @Test
  void anEntryStaysTheSameThingWhenItsPathIsTaken() throws Exception {
    Path file = Files.writeString(root.resolve("f"), "held");
    try (Entry entry = disk.find(file).orElseThrow()) {
      disk.replace(file, Bytes.utf8("other"), Access.KEEP);
      try (InputStream in = entry.read()) {
        assertThat(new String(in.readAllBytes(), UTF_8)).isEqualTo("held");
      }
    }
  }

  @Test
  void findStopsAtALinkAndFollowGoesOn() throws Exception {
    Files.setAttribute(Files.createDirectory(root.resolve("d")), "unix:mode", 0700);
    Path file = Files.writeString(root.resolve("f"), "x");
    Files.createSymbolicLink(root.resolve("d/up"), Path.of("../abs"));
    Files.createSymbolicLink(root.resolve("abs"), file);
    try (Entry link = disk.find(root.resolve("d/up")).orElseThrow();
        Entry end = disk.follow(root.resolve("d/up")).orElseThrow()) {
      assertThat(link.target()).isEqualTo("../abs");
      assertThat(end.status().type()).isEqualTo(Status.Type.FILE);
      assertThat(end.path()).isEqualTo(file.toRealPath().toString());
    }
    Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
    assertThatThrownBy(() -> disk.find(root.resolve("loop/f"))).hasMessageContaining("form a loop");
  }

  @Test
  @Tag("root")
  void followsNoLinkThatAnotherUserOwnsOrCouldHaveMoved() throws Exception {
    Path folder = Files.createDirectory(root.resolve("d"));
    Path link = Files.createSymbolicLink(folder.resolve("l"), root);
    Files.setAttribute(folder, "unix:mode", 01777);
    open(link).close();
    Files.setAttribute(link, "unix:uid", 4001, LinkOption.NOFOLLOW_LINKS);
    assertThatThrownBy(() -> open(link)).hasMessageContaining("planted");
    Files.setAttribute(link, "unix:uid", 0, LinkOption.NOFOLLOW_LINKS);
    Files.setAttribute(folder, "unix:mode", 0755);
    Files.setAttribute(folder, "unix:uid", 4001);
    assertThatThrownBy(() -> open(link)).hasMessageContaining("planted");
  }

  @Test
  void aFolderTakesNamesAndNeverPaths() throws Exception {
    try (Folder folder = open(root)) {
      for (String name : List.of("", ".", "..", "a/b", "a\0b")) {
        assertThatIllegalArgumentException().isThrownBy(() -> folder.remove(name));
      }
    }
  }

  @Test
  void manyWritersFinishAndLeaveNothingOpen() throws Exception {
    List<Callable<Path>> writers = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      Path file = root.resolve("f" + i);
      writers.add(() -> {
        disk.replace(file, Bytes.utf8(file.toString()), Access.KEEP);
        return file;
      });
    }
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Path> written : threads.invokeAll(writers)) {
        assertThat(written.get()).hasContent(written.get().toString());
      }
    }
    Path real = root.toRealPath();
    assertThat(list(Path.of("/proc/self/fd")))
        .noneMatch(open -> Path.of(targetOf(open)).startsWith(real));
  }

  private static String targetOf(Path path) {
    try {
      return Files.readSymbolicLink(path).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }
}
