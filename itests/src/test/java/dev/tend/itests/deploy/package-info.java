/** Tests of hot deploy in the built distribution. */
package dev.tend.itests.deploy;
