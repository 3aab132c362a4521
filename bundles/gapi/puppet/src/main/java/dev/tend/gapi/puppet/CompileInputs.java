package dev.tend.gapi.puppet;

import dev.tend.api.gapi.GapiContext;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Declares the files in a folder that a compile may read: code, data, templates and modules' files.
 * A log or an editor's swap file beside them is left out, since it may stay open for ever.
 */
final class CompileInputs extends SimpleFileVisitor<Path> {
  private static final Set<String> ENDINGS =
      Set.of("pp", "epp", "erb", "rb", "yaml", "yml", "eyaml", "json", "conf");
  private static final Set<String> READ_WHOLE = Set.of("templates", "facts.d");

  private final Path top;
  private final GapiContext context;

  private CompileInputs(Path top, GapiContext context) {
    this.top = top;
    this.context = context;
  }

  static void declareAllIn(Path folder, GapiContext context) throws IOException {
    context.declareInput(folder);
    if (Files.isDirectory(folder)) {
      Path top = folder.toRealPath();
      Files.walkFileTree(top, new CompileInputs(top, context));
    }
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
    boolean moduleTests =
        folder.endsWith("spec") && Files.exists(folder.resolveSibling("metadata.json"));
    boolean skips = !folder.equals(top) && (isHidden(folder) || moduleTests);
    return skips ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    String name = file.getFileName().toString();
    // A link among a module's files is copied as a link, wherever it leads.
    boolean read =
        liesIn(Set.of("files"), file)
            ? attributes.isRegularFile()
            : liesIn(READ_WHOLE, file)
                || ENDINGS.contains(name.substring(name.lastIndexOf('.') + 1));
    if (read && !isHidden(file)) {
      context.declareInput(file);
    }
    return FileVisitResult.CONTINUE;
  }

  /** If Puppet needs an unreadable file, the compile reports it. */
  @Override
  public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
    return FileVisitResult.CONTINUE;
  }

  private boolean liesIn(Set<String> folders, Path file) {
    return IntStream.range(top.getNameCount(), file.getNameCount() - 1)
        .anyMatch(i -> folders.contains(file.getName(i).toString()));
  }

  private static boolean isHidden(Path path) {
    return path.getFileName().toString().startsWith(".");
  }
}
