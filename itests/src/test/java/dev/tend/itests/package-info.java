/** Tests of the built distribution, through its command line alone. */
package dev.tend.itests;
