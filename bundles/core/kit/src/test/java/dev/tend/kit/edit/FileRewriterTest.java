package dev.tend.kit.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Action;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.linux.disk.LinuxDisk;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test plays the other program, right after one of the rewrite's looks for a writer. */
class FileRewriterTest {
  private static final int BEFORE_RENAME = 2;
  private static final int AFTER_RENAME = 3;

  private final Map<Integer, Action> afterLook = new HashMap<>();
  private final List<FileOutputStream> open = new ArrayList<>();
  private Path file;
  private int looks;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    file = Files.writeString(folder.resolve("conf"), "first\n");
  }

  private Map<FileRewriter.Request, Failure> add(String... lines) throws Exception {
    Disk real = new LinuxDisk();
    Disk disk =
        (Disk)
            Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (_, method, arguments) -> {
                  Object result = method.invoke(real, arguments);
                  if (method.getName().equals("beingWritten")) {
                    afterLook.getOrDefault(++looks, () -> {}).run();
                  }
                  return result;
                });
    List<FileRewriter.Request> requests = new ArrayList<>();
    for (String line : lines) {
      requests.add(new FileRewriter.Request(text -> adding(line, text), Access.KEEP, false));
    }
    return FileRewriter.run(file, disk, requests);
  }

  private static TextEdit.Result adding(String line, Bytes text) throws Failure {
    if (line.isEmpty()) {
      throw new Failure("there is no line");
    }
    return TextEdit.Result.unchanged(Bytes.utf8(text.lossyText() + line + "\n"));
  }

  private void writeAndClose(String text) throws IOException {
    try (FileOutputStream out = open.removeFirst()) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
  }

  @Test
  void anEditThatIsRefusedFailsAlone() throws Exception {
    assertThat(add("a", "", "b")).hasSize(1);
    assertThat(file).hasContent("first\na\nb\n");
    assertThat(file.getParent().toFile().list()).containsExactly("conf");
  }

  @Test
  void aLineAppendedWhileTheNewFileIsSyncedIsKept() throws Exception {
    afterLook.put(
        BEFORE_RENAME, () -> Files.writeString(file, "theirs\n", StandardOpenOption.APPEND));
    assertThat(add("ours")).isEmpty();
    assertThat(file).hasContent("first\nours\ntheirs\n");
  }

  @Test
  void aTextSavedWhileTheNewFileIsSyncedIsEditedAfresh() throws Exception {
    afterLook.put(BEFORE_RENAME, () -> Files.writeString(file, "saved anew\n"));
    assertThat(add("ours")).isEmpty();
    assertThat(file).hasContent("saved anew\nours\n");
  }

  @Test
  void aLineThatReachesTheReplacedFileIsKept() throws Exception {
    afterLook.put(BEFORE_RENAME, () -> open.add(new FileOutputStream(file.toFile(), true)));
    afterLook.put(AFTER_RENAME, () -> writeAndClose("late\n"));
    assertThat(add("ours")).isEmpty();
    assertThat(file).hasContent("first\nours\nlate\n");
  }

  @Test
  void aTextThatIsSavedIntoTheReplacedFileIsKeptAndEdited() throws Exception {
    afterLook.put(BEFORE_RENAME, () -> open.add(new FileOutputStream(file.toFile(), true)));
    afterLook.put(
        AFTER_RENAME,
        () -> {
          open.getFirst().getChannel().truncate(0);
          writeAndClose("saved late\n");
        });
    assertThat(add("ours")).isEmpty();
    assertThat(file).hasContent("saved late\nours\n");
  }

  @Test
  void aProgramThatKeepsTheFileOpenForAppendingGoesOnWritingToIt() throws Exception {
    open.add(new FileOutputStream(file.toFile(), true));
    assertThat(add("ours")).isEmpty();
    writeAndClose("afterwards\n");
    assertThat(file).hasContent("first\nours\nafterwards\n");
  }
}
