package dev.tend.linux.libc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads {@code /proc}. A process that has just ended, or that Tend may not see, shows as empty. */
public final class ProcFiles {
  private ProcFiles() {}

  public static List<String> processIds() {
    return list("").stream().filter(name -> Character.isDigit(name.charAt(0))).toList();
  }

  /** The names in a folder such as {@code 12/fd}. */
  public static List<String> list(String folder) {
    String[] names = new File("/proc/" + folder).list();
    return names == null ? List.of() : List.of(names);
  }

  /** The content of a file such as {@code 12/stat}, with one character for each byte. */
  public static String read(String file) {
    try (InputStream in = new FileInputStream("/proc/" + file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException _) {
      return "";
    }
  }

  /** The target of a link such as {@code 12/fd/1}. */
  public static String readLink(String link) {
    try {
      return Files.readSymbolicLink(Path.of("/proc/" + link)).toString();
    } catch (IOException _) {
      return "";
    }
  }
}
