# Prints, for each script of a JSON list on standard input, how PowerShell's parser splits it. Nothing of them is run.
$answers = foreach ($script in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $tree = [System.Management.Automation.Language.Parser]::ParseInput($script, [ref]$null, [ref]$errors)
    $commands = $tree.FindAll({ $args[0] -is [System.Management.Automation.Language.CommandAst] }, $true) |
        Sort-Object { $_.Extent.StartOffset }
    @{
        Valid    = $errors.Count -eq 0
        Commands = @(foreach ($command in $commands) {
            , @(foreach ($word in $command.CommandElements) {
                $constant = if ($word -is [System.Management.Automation.Language.StringConstantExpressionAst]) { $word.Value }
                @{ Source = $word.Extent.Text; Constant = $constant }
            })
        })
    }
}
ConvertTo-Json -InputObject @($answers) -Depth 6 -Compress
