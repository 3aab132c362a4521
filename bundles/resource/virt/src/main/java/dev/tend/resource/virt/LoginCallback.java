package dev.tend.resource.virt;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/** Answers libvirt's login prompts. The struct offsets are those of 64-bit machines. */
record LoginCallback(LibvirtLibrary libvirt, VirtSpec.Auth auth) {
  private static final int AUTHNAME = 2;
  private static final int PASSPHRASE = 5;
  private static final int NOECHOPROMPT = 7;

  private static final long CREDENTIAL_SIZE = 48;
  private static final long RESULT = 32;
  private static final long RESULT_LENGTH = 40;

  /** A {@code virConnectAuth}: the credential types, their count, the callback and its data. */
  MemorySegment allocate(Arena arena) {
    FunctionDescriptor signature = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT);
    MethodHandle answer;
    try {
      answer = MethodHandles.lookup().bind(this, "answer", signature.toMethodType());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("answer", e);
    }
    MemorySegment struct = arena.allocate(ADDRESS, 4);
    struct.setAtIndex(ADDRESS, 0, arena.allocateFrom(JAVA_INT, AUTHNAME, PASSPHRASE, NOECHOPROMPT));
    struct.set(JAVA_INT, ADDRESS.byteSize(), 3);
    struct.setAtIndex(ADDRESS, 2, Linker.nativeLinker().upcallStub(answer, signature, arena));
    return struct;
  }

  /** Fills in an array of {@code virConnectCredential}. libvirt frees the answers. */
  int answer(MemorySegment questions, int count) {
    try {
      MemorySegment all = questions.reinterpret(count * CREDENTIAL_SIZE);
      for (long at = 0; at < all.byteSize(); at += CREDENTIAL_SIZE) {
        int sort = all.get(JAVA_INT, at);
        if (sort != AUTHNAME && sort != PASSPHRASE && sort != NOECHOPROMPT) {
          return -1;
        }
        String text = sort == AUTHNAME ? auth.username() : auth.password();
        all.set(ADDRESS, at + RESULT, libvirt.pointer("strdup", text));
        all.set(JAVA_INT, at + RESULT_LENGTH, text.getBytes(UTF_8).length);
      }
      return 0;
    } catch (Throwable _) {
      // Throwing into C would end the JVM.
      return -1;
    }
  }
}
