package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.world.WorldLink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the link to the World when it is first needed. Most graphs never need the local one. */
final class WorldAccess {
  private final WorldLink.Opener opener;
  private final WorldLink.Terms terms;
  private volatile @Nullable WorldLink link;
  private volatile @Nullable String joined;
  private boolean closed;

  WorldAccess(WorldLink.Opener opener, WorldLink.Terms terms) {
    this.opener = opener;
    this.terms = terms;
  }

  static Path folderIn(Path prefix) {
    return prefix.resolve("world");
  }

  /** The Worlds other than the local one of which the prefix holds files. */
  static List<String> sharedWorldsIn(Path prefix) {
    String[] names = folderIn(prefix).toFile().list();
    return Stream.of(names == null ? new String[0] : names)
        .filter(name -> !name.equals(WorldChoice.LOCAL.name()))
        .sorted()
        .toList();
  }

  WorldChoice choice() {
    return terms.choice();
  }

  boolean isShared() {
    return !terms.choice().isLocal();
  }

  /** Whether this host may have left something in the World. */
  boolean mayHoldAnything() {
    return link != null || Files.exists(terms.folder());
  }

  String hostname() {
    return Objects.requireNonNullElse(joined, terms.hostname());
  }

  @Nullable WorldLink ifOpen() {
    return link;
  }

  synchronized WorldLink link() throws Failure {
    WorldLink open = link;
    if (closed) {
      throw new Failure("Tend has stopped");
    }
    if (open == null) {
      open = opener.open(terms);
      link = open;
      if (joined != null) {
        open.join(joined);
      }
      terms.listener().run();
    }
    return open;
  }

  /** Only the first call counts. */
  synchronized void join(String hostname) throws Failure {
    if (joined == null) {
      joined = hostname;
      if (link != null) {
        link.join(hostname);
      }
    }
  }

  synchronized void close() {
    closed = true;
    if (link != null) {
      link.close();
    }
  }
}
