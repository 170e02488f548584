AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT([disable-static])
PKG_CHECK_MODULES([TTRACE], [ttrace])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
