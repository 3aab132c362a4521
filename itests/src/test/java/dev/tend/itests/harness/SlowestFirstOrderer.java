package dev.tend.itests.harness;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.ClassDescriptor;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;

/**
 * Starts the packages of long tests first, so that no processor is idle while the last one ends.
 */
public final class SlowestFirstOrderer implements ClassOrderer {
  private static final List<String> SLOW =
      List.of("world", "etcd", "puppet", "host", "remote", "faults", "cluster");

  @Override
  public void orderClasses(ClassOrdererContext context) {
    context
        .getClassDescriptors()
        .sort(Comparator.comparingInt(SlowestFirstOrderer::rank).reversed());
  }

  private static int rank(ClassDescriptor test) {
    return SLOW.indexOf(test.getTestClass().getPackageName().replaceFirst(".*\\.", ""));
  }
}
