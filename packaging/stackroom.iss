; Inno Setup's recipe for an installer that needs no administrator. packaging/build.py gives it Version and App.

[Setup]
AppId=Stackroom
AppName=Stackroom
AppVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\Stackroom
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
UninstallDisplayIcon={app}\stackroom-window.exe
Compression=lzma2
SolidCompression=yes

[InstallDelete]
; An upgrade must not leave the old version's libraries among the new.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#App}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Stackroom"; Filename: "{app}\stackroom-window.exe"

[Registry]
; "Open with" for documents, whose usual program stays as it is, and a double click for bundles of models.
Root: HKA; Subkey: "Software\Classes\Stackroom.File"; ValueType: string; ValueData: "Stackroom"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Stackroom.File\shell\open\command"; ValueType: string; ValueData: """{app}\stackroom-window.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.stackroom-models"; ValueType: string; ValueData: "Stackroom.File"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\.pdf\OpenWithProgids"; ValueType: string; ValueName: "Stackroom.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.docx\OpenWithProgids"; ValueType: string; ValueName: "Stackroom.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.pptx\OpenWithProgids"; ValueType: string; ValueName: "Stackroom.File"; ValueData: ""; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.xlsx\OpenWithProgids"; ValueType: string; ValueName: "Stackroom.File"; ValueData: ""; Flags: uninsdeletevalue

[Run]
Filename: "{app}\stackroom-window.exe"; Description: "Open Stackroom"; Flags: postinstall nowait skipifsilent
