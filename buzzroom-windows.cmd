@echo off
rem Double-click this to start Buzzroom on Windows.
setlocal
title Buzzroom

rem The py command may download Python before it answers, and its own words are hidden below.
echo Looking for Python. If Windows has to download it first, this takes a few minutes. 1>&2

rem Each name must answer 42, since Windows comes with a "python" that only advertises the Store.
set "buzzpython="
call :try py -3
call :try python
call :try python3
if not defined buzzpython goto no_python
%buzzpython% "%~dp0scripts\run" --any-port %*
if errorlevel 1 goto failed
exit /b 0

:try
if defined buzzpython exit /b
%* -c "import sys; sys.exit(42 if sys.version_info >= (3, 11) else 1)" >nul 2>nul
if %errorlevel%==42 set "buzzpython=%*"
exit /b

:no_python
echo Buzzroom needs Python 3.11 or newer: get it from https://www.python.org/downloads/

:failed
rem The window would close before anyone had read why.
pause >nul
exit /b 1
