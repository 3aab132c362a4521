package dev.tend.service.age;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.control.spi.SecretService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The user's editor, run on Tend's own terminal.
 *
 * @param folder takes the text, and the editor's temporary files
 */
record TextEditor(Map<String, String> environment, Path folder) {
  /** Vim would keep swap files, backups, undo files and its registers in the user's home. */
  private static final List<String> VIM_WITHOUT_TRACES =
      List.of("-n", "-i", "NONE", "-c", "silent! set nobackup nowritebackup noundofile");

  private static final int SECONDS_TO_END = 3;

  /** Gives the text as the editor has saved it. */
  Bytes edit(String name, Bytes text) throws IOException, InterruptedException {
    Path file = folder.resolve(name);
    Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.write(file, text.toArray());
    String editor = command();
    Process process = start(editor, file);
    try {
      int status = process.waitFor();
      if (status != 0) {
        throw new Failure(
            "the editor (%s) ended with status %d, so nothing was changed; $VISUAL or $EDITOR chooses it"
                .formatted(editor, status));
      }
    } catch (InterruptedException stopping) {
      end(process);
      throw stopping;
    }
    return Bytes.copyOf(SmallFiles.read(file, SecretService.MAX_BYTES >> 20));
  }

  private String command() {
    return Stream.of("VISUAL", "EDITOR")
        .map(name -> environment.getOrDefault(name, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst()
        .orElseGet(() -> realNameOf("editor").isEmpty() ? "vi" : "editor");
  }

  /** As in git, the shell reads the editor's command, so that it may have flags and quotes. */
  private Process start(String editor, Path file) throws IOException {
    // Without the trap, the shell would die of a Ctrl-C that the editor handles and outlives.
    String script = "trap : INT QUIT; " + editor + " \"$@\"";
    List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", script, "tend"));
    if (realNameOf(editor.split("\\s", 2)[0]).matches("[gn]?vim(\\.\\w+)?")) {
      words.addAll(VIM_WITHOUT_TRACES);
    }
    words.add(file.toString());
    ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
    Map<String, String> variables = builder.environment();
    variables.clear();
    variables.putAll(environment);
    variables.put("TMPDIR", folder.toString());
    // The start script has replaced the user's locale, and kept it in this property.
    String locale = System.getProperty("tend.lc_all");
    if (locale != null) {
      variables.compute("LC_ALL", (_, _) -> locale.isEmpty() ? null : locale);
    }
    return builder.start();
  }

  /** The name of the file that a program's name leads to, as vi does to vim. Empty if none. */
  private String realNameOf(String program) {
    for (String directory : environment.getOrDefault("PATH", "").split(":", -1)) {
      try {
        Path file = Path.of(directory).resolve(program);
        if (Files.isRegularFile(file)) {
          return file.toRealPath().getFileName().toString();
        }
      } catch (IOException _) {
        // The shell would pass over it too.
      }
    }
    return "";
  }

  /** Waits for the end, because an editor may write a file of rescued text as it goes. */
  private static void end(Process process) {
    List<ProcessHandle> all =
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
            .filter(it -> sessionOf(it).equals(sessionOf(ProcessHandle.current())))
            .toList();
    all.forEach(ProcessHandle::destroy);
    for (ProcessHandle one : all) {
      one.onExit().completeOnTimeout(one, SECONDS_TO_END, TimeUnit.SECONDS).join();
      one.destroyForcibly();
    }
  }

  /** A window that {@code code --wait} has opened has a session of its own, and other files too. */
  private static String sessionOf(ProcessHandle process) {
    try {
      String status = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
      return status.substring(status.lastIndexOf(')')).split(" ", -1)[4];
    } catch (IOException _) {
      return "";
    }
  }
}
