<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-stackroom-models">
    <comment>Models for Stackroom</comment>
    <glob pattern="*.stackroom-models"/>
  </mime-type>
</mime-info>
