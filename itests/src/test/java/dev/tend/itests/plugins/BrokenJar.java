package dev.tend.itests.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.itests.plugins.sample.PluginFault;
import dev.tend.itests.plugins.sample.StampKind;
import dev.tend.itests.plugins.sample.UnusableKind;

/** Each way in which a jar is refused at once, and the cause that Tend must give. */
public enum BrokenJar {
  EMPTY("it is not a complete jar"),
  NOT_A_ZIP("it is not a complete jar"),
  NOT_A_BUNDLE("it is not a bundle"),
  FRAGMENT("it is a fragment"),
  BAD_MANIFEST("it cannot be installed: invalid version \"new\""),
  UNRESOLVABLE("it needs dev.tend.itests.plugins.library, which no bundle provides"),
  NEWER_API("it needs a newer API (dev.tend.api.kind 1.99.0) than this Tend's"),
  UNKNOWN_API("it needs a newer API (dev.tend.api.future)"),
  NEWER_JAVA("it needs Java 99"),
  NEWER_CLASS_FILE("compiled by a more recent version"),
  ACTIVATOR_THROWS("failed to activate: java.lang.IllegalStateException: out of sorts"),
  ACTIVATOR_OVERFLOWS("failed to activate: java.lang.StackOverflowError"),
  ACTIVATOR_MUMBLES("failed to activate"),
  CONSTRUCTOR_THROWS("StampKind failed to activate: java.lang.IllegalStateException: out of sorts"),
  CONSTRUCTOR_THROWS_ERROR(
      "StampKind failed to activate: java.lang.AssertionError: badly out of sorts"),
  MISSING_CLASS("dev.tend.itests.plugins.library.Library not found"),
  MISSING_COMPONENT_CLASS("dev.tend.itests.plugins.sample.StampKind not found"),
  MISSING_RECORD_CLASS("dev.tend.itests.plugins.sample.StampKind$Spec not found"),
  MISSING_DESCRIPTION("its component descriptions cannot be read"),
  UNUSABLE_RECORD("the kind \"stamp\" cannot be used"),
  BAD_NAME("needs a name of lower-case letters");

  private static final String STAMP = StampKind.class.getName().replace('.', '/');

  public final String cause;

  BrokenJar(String cause) {
    this.cause = cause;
  }

  public byte[] bytes() {
    PluginJar jar = PluginJar.kind("broken");
    return switch (this) {
      case EMPTY -> new byte[0];
      case NOT_A_ZIP -> "<html>404</html>".getBytes(UTF_8);
      case NOT_A_BUNDLE -> jar.header("Bundle-SymbolicName", _ -> null).bytes();
      case FRAGMENT -> jar.header("Fragment-Host", "dev.tend.engine").bytes();
      case BAD_MANIFEST -> jar.header("Bundle-Version", "new").bytes();
      case UNRESOLVABLE -> jar.usingLibrary().bytes();
      case NEWER_API ->
          jar.header("Import-Package", "dev.tend.api.kind;version=\"[1.99,2)\"").bytes();
      case UNKNOWN_API -> jar.header("Import-Package", all -> all + ",dev.tend.api.future").bytes();
      case NEWER_JAVA ->
          jar.header("Require-Capability", all -> all.replace("version=25", "version=99")).bytes();
      case NEWER_CLASS_FILE -> jar.entry(STAMP + ".class", BrokenJar::forNewerJava).bytes();
      case ACTIVATOR_THROWS -> jar.failingIn("start", PluginFault.THROW).bytes();
      case ACTIVATOR_OVERFLOWS -> jar.failingIn("start", PluginFault.OVERFLOW).bytes();
      case ACTIVATOR_MUMBLES -> jar.failingIn("start", PluginFault.MUMBLE).bytes();
      case CONSTRUCTOR_THROWS -> jar.failingIn("constructor", PluginFault.THROW).bytes();
      case CONSTRUCTOR_THROWS_ERROR -> jar.failingIn("constructor", PluginFault.ERROR).bytes();
      case MISSING_CLASS -> jar.callingLibrary().bytes();
      case MISSING_COMPONENT_CLASS -> jar.entry(STAMP + ".class", _ -> null).bytes();
      case MISSING_RECORD_CLASS -> jar.entry(STAMP + "$Spec.class", _ -> null).bytes();
      case MISSING_DESCRIPTION -> jar.header("Service-Component", "OSGI-INF/gone.xml").bytes();
      case UNUSABLE_RECORD -> PluginJar.of("broken", UnusableKind.class).bytes();
      case BAD_NAME -> jar.named("My Kind").bytes();
    };
  }

  private static byte[] forNewerJava(byte[] classFile) {
    int lowByteOfMajorVersion = 7;
    classFile[lowByteOfMajorVersion] = 127;
    return classFile;
  }
}
