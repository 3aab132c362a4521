/** Times the built distribution beside its peers. Depends on the JDK alone. */
@NullMarked
package dev.tend.bench;

import org.jspecify.annotations.NullMarked;
