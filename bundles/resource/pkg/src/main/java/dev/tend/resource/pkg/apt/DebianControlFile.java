package dev.tend.resource.pkg.apt;

import dev.tend.resource.pkg.tool.PackageInventory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads dpkg's and apt's control files, which have a stanza of fields for each package. */
final class DebianControlFile {
  private static final Set<String> FIELDS =
      Set.of("Package", "Status", "Architecture", "Version", "Auto-Installed");

  private DebianControlFile() {}

  /** A missing file has no stanzas. */
  static List<Map<String, String>> readStanzas(Path file) throws IOException {
    String text;
    try {
      text = Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (NoSuchFileException _) {
      return List.of();
    }
    List<Map<String, String>> stanzas = new ArrayList<>();
    for (String paragraph : text.split("\n\n", -1)) {
      Map<String, String> fields = new HashMap<>();
      for (String line : paragraph.split("\n", -1)) {
        int colon = line.indexOf(':');
        if (colon > 0 && FIELDS.contains(line.substring(0, colon))) {
          fields.put(line.substring(0, colon), line.substring(colon + 1).strip());
        }
      }
      if (fields.containsKey("Package")) {
        stanzas.add(fields);
      }
    }
    return stanzas;
  }

  /** The package's {@linkplain PackageInventory#key key} on a machine of this architecture. */
  static String keyOf(Map<String, String> stanza, String architecture) {
    return PackageInventory.key(
        stanza.getOrDefault("Package", ""), stanza.getOrDefault("Architecture", ""), architecture);
  }
}
