package dev.tend.restamp;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Gives the Java 5 classes in a jar the format of Java 6, with the same code. The JVM's start-up
 * cache leaves older classes out, and verifies them slowly at every start.
 */
public final class Restamp {
  private Restamp() {}

  public static void main(String[] jars) throws IOException {
    for (String jar : jars) {
      Path file = Path.of(jar);
      try (URLClassLoader classes = new URLClassLoader(new URL[] {file.toUri().toURL()});
          FileSystem zip = FileSystems.newFileSystem(file);
          Stream<Path> entries = Files.walk(zip.getPath("/"))) {
        ClassFile format =
            ClassFile.of(
                ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
                ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofResourceParsing(classes)));
        for (Path entry : entries.filter(path -> path.toString().endsWith(".class")).toList()) {
          ClassModel model = format.parse(entry);
          if (model.majorVersion() < ClassFile.JAVA_6_VERSION) {
            Files.write(entry, format.transformClass(model, toJava6()));
          }
        }
      }
    }
  }

  private static ClassTransform toJava6() {
    ClassTransform version =
        (made, part) ->
            made.with(
                part instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_6_VERSION, 0)
                    : part);
    return version.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
  }
}
