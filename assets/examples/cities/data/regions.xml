<?xml version="1.0" encoding="UTF-8"?>
<world>
  <country name="Brazil">
    <region key="11" name="Pernambuco" code="PE"/>
    <region key="12" name="São Paulo" code="SP"/>
  </country>
  <country name="Germany">
    <region key="21" name="Nordrhein-Westfalen" code="NW"/>
    <region key="22" name="Sachsen" code="SN"/>
  </country>
  <country name="USA">
    <region key="31" name="Massachusetts" code="MA"/>
    <region key="32" name="Ohio" code="OH"/>
    <region key="33" name="Texas" code="TX"/>
  </country>
</world>
