package dev.tend.resource.puppet;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Purge;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.machine.Status;
import dev.tend.kit.json.JsonObject;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Makes the purges that Puppet itself carries out obey Tend's policy for removals. */
final class PurgeGuard {
  private PurgeGuard() {}

  /** Adds what the resource manages, so that a purge knows when it leaves, and what it purges. */
  static Uids describe(JsonObject resource, Uids uids) {
    String type = resource.text("type");
    JsonObject parameters = resource.object("parameters");
    boolean purges = List.of("true", "yes").contains(plain(parameters, "purge", ""));
    String name = plain(parameters, "name", resource.text("title"));
    if (type.equals("Resources")) {
      return purges ? uids.purges(Purge.ofScheme(schemeOf(name))) : uids;
    }
    if (type.equals("File") || type.equals("Tidy")) {
      String path = plain(parameters, "path", resource.text("title"));
      boolean recurses = !plain(parameters, "recurse", "false").equals("false");
      return (type.equals("Tidy") || (purges && recurses)) && path.startsWith("/")
          ? uids.purges(Purge.of(Path.of(path), Purge.Reach.TREE))
          : uids;
    }
    return uids.touches(new Uid(schemeOf(type), name));
  }

  private static String plain(JsonObject parameters, String name, String otherwise) {
    return Objects.toString(parameters.entries().get(name), otherwise);
  }

  /** Accounts and packages may be native, and are then known by Tend's own schemes. */
  private static String schemeOf(String type) {
    String lower = type.toLowerCase(Locale.ROOT);
    return switch (lower) {
      case "file" -> "path";
      case "package" -> "pkg";
      case "user", "group" -> lower;
      default -> "puppet-" + lower;
    };
  }

  /**
   * Of the references that Puppet would purge, those that may go now.
   *
   * @param own the resource's own files, which it may always delete, as an absent concat does
   */
  static List<String> deletable(List<String> purged, List<Path> own, Context context) {
    List<Uid> ownUids = own.stream().map(Uid::path).toList();
    Set<Uid> kept = new HashSet<>();
    for (String reference : purged) {
      Uid uid = uidOf(reference);
      if (!ownUids.contains(uid) && context.whenToDelete(uid) != Deletion.NOW) {
        // Puppet removes a directory with all that it holds.
        for (Uid at = uid; at != null; at = at.parent().orElse(null)) {
          kept.add(at);
        }
      }
    }
    return purged.stream().filter(reference -> !kept.contains(uidOf(reference))).toList();
  }

  /** Tells the engine what a purged tree's source holds, so that a vanished entry's copy waits. */
  static void reportSource(JsonObject result, Context context) {
    if (result.has("source")) {
      Map<Uid, Status> entries = new HashMap<>();
      for (JsonObject entry : result.list("source", JsonObject.class)) {
        Status.Type type = entry.flag("directory") ? Status.Type.FOLDER : Status.Type.FILE;
        entries.put(uidOf(entry.text("ref")), Status.ofRemote(type, entry.text("version")));
      }
      context.sourceHolds(entries);
    }
  }

  private static Uid uidOf(String reference) {
    int bracket = reference.indexOf('[');
    return new Uid(
        schemeOf(reference.substring(0, bracket)),
        reference.substring(bracket + 1, reference.length() - 1));
  }
}
